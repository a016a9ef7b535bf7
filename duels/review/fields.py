import json
import zlib
from base64 import b64decode, b64encode
from typing import Any

from django.db import models

# What stories and opinions have in common, so that none need spell it out. Stored values cannot be
# read without these very bytes: never change them.
PRIMER = (
    b'"jev":{"model":"jev-","moves_by_source":{"jev":,"forced":,"engine":0},"requests":,"retries":0,'
    b'"failures":0,"failures_by_status":[],"confidence":0.,"metered_requests":,'
    b'"usage_completeness":1.0,"input_tokens":,"output_tokens":'
    b'{"summary":{"duel":"","started_at":"20+00:00","opponent":"friend","level":"master",'
    b'"move_cap":2048,"switched":false,"ended":true,"status":"finished","scores":[],"winner":1,'
    b'"seats":[{"source":"person","status":"blocked","moves":{"source":"engine","status":"move_cap",'
    b'"moves":256,"score":,"largest_tile":256,"merges":,"milestones":[{"tile":64,"moves":},'
    b'{"tile":128,"moves":},{"tile":256,"moves":},{"tile":512,"moves":}],"directions":{"up":,'
    b'"transitions":{"up":{"up":,"right":,"down":,"left":},"right":{"up":},"down":{"up":},'
    b'"left":{"up":}},"corner_share":0.,"monotonicity":0.,"empty_cells":,"move_ms":{"p50":,"p90":,'
    b'"p99":,"max":},"move_ms":null,"heatmaps":{"occupancy":[],"merges":[],"spawns":[],'
    b'"largest_tile":[]}}],"jev":null},"timeline":{"start":[0,0,0,0,2,0,0,0],"latency_ms":[]}}'
    b'{"coach":[{"version":"coach-v1","accuracy":,"choices":,"mistakes":[{"round":,"cells":[,'
    b'"played":"down","better":"left","cost":0.,"horizon":50,"directions":{"up":{"cells":[],'
    b'"gain":0,"survival":0.},"right":{"cells":[},"down":{"cells":[},"left":{"cells":[}}}]},null],'
    b'"engine_directions":[["up","up","right","up","down","up","left","right","right","down",'
    b'"right","left","down","down","left","left","up"],[null,null,null]],"jev_agreement":null}'
)


class CompressedJSONField(models.BinaryField):
    def from_db_value(self, value: Any, expression: object, connection: object) -> Any:
        return None if value is None else _decompress(value)

    def get_prep_value(self, value: Any) -> bytes | None:
        return None if value is None else _compress(value)

    def value_to_string(self, obj: models.Model) -> str:
        return b64encode(_compress(self.value_from_object(obj))).decode()

    def to_python(self, value: Any) -> Any:
        return _decompress(b64decode(value)) if isinstance(value, str) else value


def _compress(value: Any) -> bytes:
    compressor = zlib.compressobj(zdict=PRIMER)
    return (
        compressor.compress(json.dumps(value, separators=(",", ":")).encode()) + compressor.flush()
    )


def _decompress(content: bytes) -> Any:
    return json.loads(zlib.decompressobj(zdict=PRIMER).decompress(content))
