"""Chat, gifts and trust."""

from arcade.base.text import one_line
from blocks.world.errors import BadSyntax, CommandFailed
from blocks.world.limits import CHAT_LENGTH, CHATS_PER_REQUEST, TRUSTED_PER_PLAYER
from blocks.world.turn import Gift, Reply, Turn
from blocks.world.words import Words, quoted, unquoted


def say(turn: Turn, text: str) -> Reply:
    message = one_line(unquoted(text))
    if not message:
        raise BadSyntax("There is nothing to say.")
    if len(message) > CHAT_LENGTH:
        raise BadSyntax(f"A message holds {CHAT_LENGTH} characters, and this has {len(message)}.")
    if len(turn.said) >= CHATS_PER_REQUEST:
        raise CommandFailed(
            f"One request may send at most {CHATS_PER_REQUEST} chat messages. "
            "Send this one in your next request."
        )
    if not turn.is_trial:
        turn.society.require_chat(len(turn.said) + 1)
    turn.said.append(message)
    return Reply(f"You said {quoted(message)}.")


def give(turn: Turn, text: str) -> Reply:
    words = Words(text, turn.me.at)
    if words.left[:1] in (["@s"], ["@p"]):
        raise CommandFailed("Nothing is free here. Mine or craft what you need.", "recipes")
    name = words.username()
    everything, count = words.option("all"), words.number("count")
    item = words.thing()
    receiver, held = turn.other_player(name), turn.inventory[item]
    count = max(held, 1) if everything else count or 1
    if count > held:
        raise CommandFailed(f"Cannot give {count} {item}: you have {held}.", "inventory")
    turn.inventory[item] -= count
    turn.gifts.append(Gift(receiver, item, count))
    return Reply(f"Gave {count} {item} to {quoted(receiver.name)}. You have {held - count} left.")


def _trusted(turn: Turn) -> dict[int, str]:
    return {who: name for who, name in {**turn.society.trusted, **turn.trust}.items() if name}


def trust(turn: Turn, text: str) -> Reply:
    trusted = _trusted(turn)
    if not text.strip():
        names = sorted(trusted.values())
        return Reply(f"You trust {', '.join(map(quoted, names)) or 'nobody'}.", {"trusted": names})
    friend = turn.other_player(Words(text, turn.me.at).only_username())
    if friend.id not in trusted and len(trusted) >= TRUSTED_PER_PLAYER:
        raise CommandFailed(f"You can trust {TRUSTED_PER_PLAYER} players at most.", "help untrust")
    turn.trust[friend.id] = friend.name
    return Reply(f"{quoted(friend.name)} may now change your blocks and build on your land.")


def untrust(turn: Turn, text: str) -> Reply:
    name = Words(text, turn.me.at).only_username()
    former = turn.society.trustee(name) or turn.other_player(name)
    turn.trust[former.id] = None
    return Reply(f"{quoted(former.name)} may not change your blocks or build on your land.")
