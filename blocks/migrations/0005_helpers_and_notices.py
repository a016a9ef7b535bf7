from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blocks", "0004_erased_builder"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="notice",
            name="one_notice_a_kind",
        ),
        migrations.AddField(
            model_name="builder",
            name="helpers",
            field=models.ManyToManyField(related_name="hosts", to="blocks.builder"),
        ),
        migrations.AddField(
            model_name="notice",
            name="high_index",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("gift", "Gift"),
                    ("trust", "Trust"),
                    ("took", "Took"),
                    ("placed", "Placed"),
                    ("dug", "Dug"),
                ],
                default="gift",
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="low_index",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(
                fields=("builder", "sender", "kind", "item"), name="one_notice_a_kind"
            ),
        ),
    ]
