from django.db import models


class Counter(models.Model):
    count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.count)


class Entry(models.Model):
    counter = models.ForeignKey(Counter, models.CASCADE)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text
