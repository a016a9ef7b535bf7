import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("blocks", "0003_status_update"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedBuilder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("erased_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("score", models.PositiveIntegerField(verbose_name="blocks standing then")),
            ],
        ),
        migrations.AddField(
            model_name="change",
            name="erased_builder",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="changes",
                to="blocks.erasedbuilder",
            ),
        ),
    ]
