from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_sanction"),
    ]

    operations = [
        migrations.AddField(
            model_name="siteoptions",
            name="week_of_peaks_from",
            field=models.DateField(editable=False, null=True),
        ),
    ]
