from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("duels", "0004_fill_seats")]

    operations = [
        migrations.RemoveConstraint("Duel", "one_daily_attempt_counts"),
        *(
            migrations.RemoveField("Duel", name)
            for name in ("player0", "player1", "level", "winner", "deadline0", "deadline1")
        ),
    ]
