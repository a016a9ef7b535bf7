from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0008_refunds_in_the_background")]

    operations = [
        migrations.AlterModelTable("Board", "leaderboards_board"),
        migrations.RenameModel("Board", "ScoreBoard"),
    ]
