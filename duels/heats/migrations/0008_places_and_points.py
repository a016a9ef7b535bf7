from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("communities", "0007_post_digest"), ("heats", "0007_plans_and_codes")]

    operations = [
        migrations.AlterField(model_name="act", name="kind", field=models.CharField(max_length=8)),
        migrations.AddField(
            model_name="finish",
            name="allowed",
            field=models.BooleanField(
                default=False, help_text="It takes its place though it was held or reported."
            ),
        ),
        migrations.AddField(
            model_name="finish",
            name="copy_of",
            field=models.ForeignKey(
                null=True, on_delete=models.SET_NULL, related_name="+", to="heats.finish"
            ),
        ),
        migrations.AddField(
            model_name="finish",
            name="exclusions",
            field=models.ManyToManyField(related_name="finishes", to="communities.exclusion"),
        ),
        migrations.AddField(
            model_name="finish",
            name="lost_below",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="member", name="removed_by_staff", field=models.BooleanField(default=False)
        ),
    ]
