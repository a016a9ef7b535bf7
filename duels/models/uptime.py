from django.db import models


class Uptime(models.Model):
    """A stretch in which some web process was serving. See `outages`."""

    began_at = models.DateTimeField(db_index=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up from {self.began_at}"
