// How the island is lit. Colours are linear until `display` encodes them.

const ATMOSPHERE = /* glsl */ `
  uniform vec3 sunDirection, sunColour, skyLight, groundLight, zenith, horizon, haze;
  uniform float fogDistance, lampStrength;

  float hash(vec2 p) {
    vec3 q = fract(p.xyx * 0.1031);
    q += dot(q, q.yzx + 33.33);
    return fract((q.x + q.y) * q.z);
  }

  float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
  }

  vec3 skyColour(vec3 ray) {
    float sunward = dot(ray, sunDirection) * 0.5 + 0.5;
    vec3 low = mix(horizon, haze, sunward * sunward);
    return mix(zenith, low, exp(-8.0 * max(ray.y, 0.0)));
  }

  vec3 display(vec3 colour) {
    vec3 bright = max(colour - 0.7, 0.0);
    return pow(colour - bright + bright / (1.0 + bright / 0.3), vec3(1.0 / 2.2));
  }
`;

export const SKY = {
  vertexShader: /* glsl */ `
    varying vec3 direction;
    void main() {
      direction = position;
      gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
    }
  `,
  fragmentShader: /* glsl */ `
    ${ATMOSPHERE}
    varying vec3 direction;
    void main() {
      vec3 ray = normalize(direction);
      vec3 colour = skyColour(ray);
      float sunward = max(dot(ray, sunDirection), 0.0);
      colour += sunColour * (smoothstep(0.9992, 0.9995, sunward) + 0.3 * pow(sunward, 160.0));

      vec2 overhead = floor(ray.xz / (max(ray.y, 0.0) + 0.07) * 7.0) / 7.0;
      float cloud = smoothstep(0.56, 0.66, 0.7 * noise(overhead * 0.8) + 0.3 * noise(overhead * 2.3));
      colour = mix(colour, haze * 1.2, 0.7 * cloud * smoothstep(0.015, 0.12, ray.y));
      gl_FragColor = vec4(display(colour), 1.0);
    }
  `,
};

export const BLOCKS = {
  vertexShader: /* glsl */ `
    attribute vec4 look; // Texture layer, face and flags, openness (or depth), lamplight.
    flat varying ivec2 kind;
    centroid varying vec3 place;
    centroid varying vec2 tone;
    void main() {
      kind = ivec2(look.xy);
      tone = look.zw / 255.0;
      place = (modelMatrix * vec4(position, 1.0)).xyz;
      gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
    }
  `,
  fragmentShader: /* glsl */ `
    ${ATMOSPHERE}
    uniform sampler2DArray textures;
    uniform sampler2DShadow shadows;
    uniform mat4 toShadow;
    uniform float shadowTexel;
    flat varying ivec2 kind;
    centroid varying vec3 place;
    centroid varying vec2 tone;

    const vec3 LAMP = vec3(1.1, 0.5, 0.18);

    float sunshine(vec3 normal) {
      vec3 at = (toShadow * vec4(place + normal * shadowTexel * 520.0, 1.0)).xyz * 0.5 + 0.5;
      if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
      vec2 d = vec2(0.9, 0.35) * shadowTexel;
      at.z -= 0.0002;
      return 0.25 * (
        texture(shadows, at + vec3(d.x, d.y, 0)) + texture(shadows, at + vec3(-d.y, d.x, 0)) +
        texture(shadows, at - vec3(d.x, d.y, 0)) + texture(shadows, at - vec3(-d.y, d.x, 0)));
    }

    vec4 water(vec3 ray, float range, vec3 light, float sun) {
      float depth = tone.x, near = exp(-range / 260.0);
      vec2 p = floor(place.xz * 4.0) / 4.0;
      vec2 ripple = vec2(noise(p * vec2(0.5, 1.3)), noise(p * vec2(1.2, 0.45) + 40.0)) - 0.5;
      vec3 normal = normalize(vec3(ripple.x, 0.0, ripple.y) * 0.2 * near + vec3(0, 1, 0));
      vec3 bounce = reflect(ray, normal);

      vec3 tint = mix(vec3(0.05, 0.56, 0.56), vec3(0.012, 0.16, 0.42), smoothstep(0.05, 1.0, depth));
      tint *= 1.0 + 0.2 * ripple.x * near + 0.14 * (noise(place.xz / 23.0) - 0.5);
      float mirror = 0.03 + 0.6 * pow(1.0 - abs(dot(ray, normal)), 5.0);
      vec3 colour = mix(tint * light, skyColour(bounce), mirror);
      colour += sunColour * sun * 0.5 * pow(max(dot(bounce, sunDirection), 0.0), 220.0);
      float foam = smoothstep(0.075, 0.02, depth + 0.05 * ripple.y);
      float alpha = mix(0.42, 1.0, smoothstep(0.0, 0.85, depth));
      return mix(vec4(colour, alpha), vec4(light * 0.9, 0.8), 0.7 * foam);
    }

    void main() {
      int face = kind.y & 7;
      vec3 normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1.0 : -1.0);
      vec3 ray = place - cameraPosition;
      float range = length(ray);
      ray /= range;

      float sun = sunshine(normal);
      vec3 direct = sunColour * sun * max(dot(normal, sunDirection), 0.0);
      vec3 ambient = mix(groundLight, skyLight, 0.55 + 0.45 * normal.y) * (1.0 - 0.1 * abs(normal.x));
      vec3 lamplight = LAMP * lampStrength * tone.y * tone.y;
      vec2 uv = face < 2 ? place.zy : face < 4 ? place.xz : place.xy;
      vec4 surface = texture(textures, vec3(uv, kind.x));
      surface.rgb = pow(surface.rgb, vec3(2.2));

      #ifndef SEE_THROUGH
        vec3 cell = floor(place - normal * 0.01);
        float dryness = 0.65 * noise(cell.xz / 21.0) + 0.35 * noise(cell.xz / 6.0);
        vec3 hue = mix(vec3(0.66, 0.86, 0.95), vec3(1.42, 1.1, 0.8), dryness);
        hue = mix(hue, vec3(0.6, 0.76, 1.15), smoothstep(33.0, 48.0, cell.y));
        surface.rgb *= mix(hue, vec3(1), surface.a) * (0.965 + 0.07 * hash(cell.xz + cell.y * 17.0));
        surface.a = 1.0;
      #endif

      if ((kind.y & 16) != 0) surface = water(ray, range, ambient + direct + lamplight, sun);
      else if ((kind.y & 8) != 0) surface.rgb *= 1.9;
      else surface.rgb *= ambient * tone.x + (direct + lamplight) * (0.45 + 0.55 * tone.x);

      float fog = 1.0 - exp(-pow(range / fogDistance, 2.4));
      surface.rgb = mix(surface.rgb, skyColour(vec3(ray.x, min(ray.y, 0.0), ray.z)), fog);
      gl_FragColor = vec4(display(surface.rgb), surface.a);
    }
  `,
};

export const HALOS = {
  vertexShader: /* glsl */ `
    uniform float pixelsPerBlock;
    void main() {
      vec4 seen = modelViewMatrix * vec4(position, 1.0);
      seen.xyz -= normalize(seen.xyz) * 0.9; // In front of the lamp and the wall that it is on.
      gl_Position = projectionMatrix * seen;
      gl_PointSize = 3.6 * pixelsPerBlock / -seen.z;
    }
  `,
  fragmentShader: /* glsl */ `
    uniform float lampStrength;
    void main() {
      float glow = pow(max(1.0 - 2.0 * distance(gl_PointCoord, vec2(0.5)), 0.0), 2.4);
      gl_FragColor = vec4(1.0, 0.68, 0.3, glow * (0.35 + 0.2 * lampStrength));
    }
  `,
};

// The island has no night. Pages in a dark theme see it at sunset, which suits the lamps.
export const DAYLIGHT = {
  sunDirection: [-0.56, 0.66, 0.5],
  sunColour: [1.08, 0.94, 0.72],
  skyLight: [0.42, 0.5, 0.66],
  groundLight: [0.38, 0.35, 0.3],
  zenith: [0.13, 0.36, 0.9],
  horizon: [0.46, 0.68, 1.1],
  haze: [0.74, 0.84, 1.1],
  lampStrength: 0.7,
};
export const SUNSET = {
  sunDirection: [-0.8, 0.33, 0.5],
  sunColour: [1.3, 0.62, 0.28],
  skyLight: [0.25, 0.25, 0.46],
  groundLight: [0.21, 0.15, 0.2],
  zenith: [0.035, 0.045, 0.17],
  horizon: [0.27, 0.16, 0.34],
  haze: [0.95, 0.38, 0.26],
  lampStrength: 2,
};
