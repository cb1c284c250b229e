# Makes the team in a variable of its own.
s/^    return team;/    return (struct team){context};/
