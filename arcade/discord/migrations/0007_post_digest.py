from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("communities", "0006_languages_and_withdrawals")]

    operations = [
        migrations.AddField(
            model_name="post", name="digest", field=models.CharField(blank=True, max_length=64)
        )
    ]
