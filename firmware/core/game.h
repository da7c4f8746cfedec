/* The game: keys in, state out. It runs on either engine and knows no hardware. */
#ifndef GAME_H
#define GAME_H

#include "engine.h"
#include "keys.h"

#define MAX_SCORE 999999UL
#define MAX_LINES 9999u
#define MAX_LEVEL 15u

typedef enum { PHASE_TITLE, PHASE_FALLING, PHASE_CLEARING, PHASE_PAUSED, PHASE_OVER } Phase;

/* For a view that treats the wiping of full rows as part of play. */
#define SCREEN_OF(phase) ((phase) == PHASE_CLEARING ? PHASE_FALLING : (phase))

extern Phase phase;
extern unsigned long score;
extern unsigned long best_score; /* Of the games that have ended since reset. */
extern unsigned int lines;
extern unsigned int level;

/* Plays one frame, given the KEY_ bits of the contacts that are closed now. */
void GameStep(unsigned int sample);

/* What a display shows in a row of the well, each as COLUMN_BITs. No cell is in more than one. */
typedef struct {
    unsigned int settled;
    unsigned int falling;
    unsigned int ghost; /* Where a hard drop would put the piece. */
} WellRow;

/* Brings a display's copy of a row up to date, and returns the cells that have changed. */
unsigned int RefreshWellRow(int row, WellRow* shown);

#endif
