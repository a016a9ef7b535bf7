from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0002_hidden_players_move_to_accounts")]

    operations = [
        migrations.AlterField(
            "Result",
            "duel",
            models.ForeignKey(
                "duels.Duel", models.RESTRICT, related_name="results", db_index=False
            ),
        ),
        migrations.AddConstraint(
            "Result",
            models.UniqueConstraint(models.F("duel"), models.F("player"), name="one_result_a_seat"),
        ),
    ]
