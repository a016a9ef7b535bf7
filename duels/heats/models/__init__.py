from duels.heats.models.finishes import Finish, Opening, Report, Ruling
from duels.heats.models.log import Act
from duels.heats.models.nights import Member, Night, NightHeat
