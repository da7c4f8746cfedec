/* The rules that a build can choose, in either engine. Define one as 1 to leave the default: -DRULE_ONE_WAY=1. */
#ifndef RULES_H
#define RULES_H

/* Pieces turn only clockwise. By default they turn both ways. */
#ifndef RULE_ONE_WAY
#define RULE_ONE_WAY 0
#endif

/* A turn against a wall or a block is refused. By default the piece is pushed aside. */
#ifndef RULE_NO_WALL_KICK
#define RULE_NO_WALL_KICK 0
#endif

/* The level rises with the time played. By default it rises with the lines cleared. */
#ifndef RULE_SPEED_BY_TIME
#define RULE_SPEED_BY_TIME 0
#endif

#define LINES_PER_LEVEL 10
#define SECONDS_PER_LEVEL 30

#endif
