// A websocket that reconnects by itself, and notices when a connection has silently died.
import { language } from "./language.js";
import { host, onLeaving } from "./visit.js";

const HEARTBEAT_MS = 5000;
const LONGEST_WAIT_MS = 5000;

export class LiveSocket {
  #socket = null;
  #failures = 0;
  #heard = true;
  #timer = null;
  #stopped = false;

  /** `heartbeat` gives the message to send every few seconds; the server must answer it. */
  constructor(path, { onMessage, onOpen, onClose, heartbeat = () => ({ type: "ping" }) }) {
    Object.assign(this, { path, onMessage, onOpen, onClose, heartbeat });
    onLeaving(() => this.close());
    this.#connect();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  send(message) {
    if (this.isOpen) this.#socket.send(JSON.stringify(message));
  }

  close() {
    this.#stopped = true;
    this.#drop();
  }

  reconnect() {
    this.#drop();
    if (this.#stopped) return;
    const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT_MS);
    this.#timer = setTimeout(() => this.#connect(), wait * (0.5 + Math.random() / 2));
    this.onClose?.();
  }

  #connect() {
    const path = typeof this.path === "function" ? this.path() : this.path;
    const socket = (this.#socket = new WebSocket(location.origin.replace("http", "ws") + path + (path.includes("?") ? "&" : "?") + `language=${language}`, host.pass ? ["bearer", host.pass] : []));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.onOpen?.();
    socket.onclose = () => this.reconnect();
    socket.onmessage = ({ data }) => {
      this.#heard = true;
      this.#failures = 0;
      this.onMessage(typeof data === "string" ? JSON.parse(data) : data);
    };
    this.#heard = true;
    this.#timer = setInterval(() => this.#beat(), HEARTBEAT_MS);
  }

  #beat() {
    if (!this.#heard) return this.reconnect();
    this.#heard = false;
    this.send(this.heartbeat());
  }

  #drop() {
    clearInterval(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }
}
