#include "game.h"

#include <stdbool.h>

#include "rules.h"

/* Times, in frames. */
#define REPEAT_DELAY 12
#define REPEAT_PERIOD 3
#define SOFT_DROP_PERIOD 2
#define WIPE_PERIOD 3
#define RESTART_DELAY 45

#define WIPE_STEPS (BOARD_WIDTH / 2)
#define SOFT_DROP_POINTS 1
#define HARD_DROP_POINTS 2

static const unsigned char frames_per_row[MAX_LEVEL] = {28, 25, 22, 19, 17, 15, 13, 11, 9, 8, 7, 6, 5, 4, 3};
static const unsigned int line_points[GRID_SIZE + 1] = {0, 40, 100, 300, 1200};

/* What is left of a full row as it is wiped from the middle. */
static const unsigned int wipe_masks[WIPE_STEPS] = {0x3CF, 0x387, 0x303, 0x201, 0x000};

Phase phase = PHASE_TITLE;
unsigned long score, best_score;
unsigned int lines, level;

static Keys keys;
static unsigned int phase_frames;
static unsigned int fall_frames;
static unsigned int level_frames;
static unsigned int repeat_key; /* KEY_LEFT, KEY_RIGHT or none. */
static unsigned int repeat_frames;
static bool pause_on_release; /* Start is down, and has not served as the shift key of a turn. */
static int drop_rows;         /* How far the piece can fall. */

static void EnterPhase(Phase next) {
    phase = next;
    phase_frames = 0;
}

static void AddPoints(unsigned int points) {
    score += points;
    if (score > MAX_SCORE) {
        score = MAX_SCORE;
    }
}

static void RaiseLevel(void) {
    if (level < MAX_LEVEL) {
        level++;
    }
}

static bool TryMove(int columns) {
    MovePiece(columns);
    if (Collision()) {
        MovePiece(-columns);
        return false;
    }
    return true;
}

static bool TryFall(void) {
    cur_line++;
    if (Collision()) {
        cur_line--;
        return false;
    }
    return true;
}

/* Pushes a piece that has turned into something to the nearest free side. Only the I can be two cells in. */
static bool TryKick(void) {
    const int reach = shape == SHAPE_I ? 2 : 1;

    for (int distance = 1; distance <= reach; distance++) {
        if (TryMove(-distance) || TryMove(distance)) {
            return true;
        }
    }
    return false;
}

static void Turn(int direction) {
    RotatePiece(direction);
    if (Collision() && (RULE_NO_WALL_KICK || !TryKick())) {
        RotatePiece(-direction);
    }
}

static void MeasureDrop(void) {
    drop_rows = 0;
    while (TryFall()) {
        drop_rows++;
    }
    cur_line -= drop_rows;
}

static void SpawnPiece(void) {
    NewTetriminos();
    fall_frames = 0;
    if (Collision()) {
        if (score > best_score) {
            best_score = score;
        }
        EnterPhase(PHASE_OVER);
    } else {
        MeasureDrop();
        EnterPhase(PHASE_FALLING);
    }
}

static void StartGame(void) {
    score = 0;
    lines = 0;
    level = 1;
    level_frames = 0;
    repeat_key = 0;
    pause_on_release = false;
    EmptyBoard();
    NewTetriminos(); /* Picks the first piece, which SpawnPiece then takes as the next one. */
    SpawnPiece();
}

static void FinishPiece(void) {
    int cleared = ClearLines();

    if (cleared > GRID_SIZE) { /* Only on a board that was edited in a debugger. */
        cleared = GRID_SIZE;
    }
    AddPoints(line_points[cleared] * level);
    for (; cleared > 0 && lines < MAX_LINES; cleared--) {
        lines++;
        if (!RULE_SPEED_BY_TIME && lines % LINES_PER_LEVEL == 0) {
            RaiseLevel();
        }
    }
    SpawnPiece();
}

static void LandPiece(void) {
    LockPiece();
    for (int row = cur_line; row < cur_line + GRID_SIZE && row < BOARD_HEIGHT; row++) {
        if (BoardRow(row) == FULL_ROW) {
            EnterPhase(PHASE_CLEARING);
            return;
        }
    }
    FinishPiece();
}

/* -1, 0 or 1: left and right act when pressed, and then repeat. The later of the two wins. */
static int WantedMove(void) {
    if (keys.pressed & (KEY_LEFT | KEY_RIGHT)) {
        repeat_key = keys.pressed & KEY_LEFT ? KEY_LEFT : KEY_RIGHT;
        repeat_frames = REPEAT_DELAY;
    } else if (!(keys.held & repeat_key)) {
        repeat_key = 0;
        return 0;
    } else if (--repeat_frames > 0) {
        return 0;
    } else {
        repeat_frames = REPEAT_PERIOD;
    }
    return repeat_key == KEY_LEFT ? -1 : 1;
}

/* A direction, or 0. A stick has no switch left for the second direction, so start doubles as a shift key. */
static int WantedTurn(void) {
    if (!(keys.pressed & (KEY_UP | KEY_TURN_BACK))) {
        return 0;
    }
    pause_on_release = false;
    if (!RULE_ONE_WAY && (keys.pressed & KEY_TURN_BACK || keys.held & KEY_START)) {
        return ANTICLOCKWISE;
    }
    return CLOCKWISE;
}

/* Lets gravity and the drop keys act. Returns false if the piece has landed. */
static bool Descend(void) {
    const bool soft = keys.held & KEY_DOWN;

    if (keys.pressed & KEY_FIRE) {
        while (TryFall()) {
            AddPoints(HARD_DROP_POINTS);
        }
        return false;
    }
    if (++fall_frames < (soft ? SOFT_DROP_PERIOD : frames_per_row[level - 1]) && !(keys.pressed & KEY_DOWN)) {
        return true;
    }
    fall_frames = 0;
    if (!TryFall()) {
        return false;
    }
    if (soft) {
        AddPoints(SOFT_DROP_POINTS);
    }
    return true;
}

static void PlayFrame(void) {
    const int turn = WantedTurn();
    const int move = WantedMove();

    if (RULE_SPEED_BY_TIME && ++level_frames == SECONDS_PER_LEVEL * FRAMES_PER_SECOND) {
        level_frames = 0;
        RaiseLevel();
    }
    if (turn) {
        Turn(turn);
    }
    if (move) {
        TryMove(move);
    }
    if (!Descend()) {
        LandPiece();
    } else if (turn || move || fall_frames == 0) {
        MeasureDrop();
    }
}

void GameStep(unsigned int sample) {
    KeysUpdate(&keys, sample);
    if (keys.pressed & KEY_START) {
        pause_on_release = phase != PHASE_PAUSED;
    }

    switch (phase) {
        case PHASE_TITLE:
            if (keys.pressed & (KEY_START | KEY_FIRE)) {
                StartGame();
            }
            break;
        case PHASE_FALLING:
            if (pause_on_release && !(keys.held & KEY_START)) {
                pause_on_release = false;
                EnterPhase(PHASE_PAUSED);
            } else {
                PlayFrame();
            }
            break;
        case PHASE_CLEARING:
            WantedMove(); /* A key pressed now is already repeating when the next piece appears. */
            if (++phase_frames == WIPE_STEPS * WIPE_PERIOD) {
                FinishPiece();
            }
            break;
        case PHASE_PAUSED:
            if (keys.pressed & (KEY_START | KEY_FIRE)) {
                EnterPhase(PHASE_FALLING);
            }
            break;
        case PHASE_OVER:
            /* Fire is ignored at first: the player may still be dropping pieces. */
            if (phase_frames < RESTART_DELAY) {
                phase_frames++;
            }
            if (keys.pressed & KEY_START || (keys.pressed & KEY_FIRE && phase_frames == RESTART_DELAY)) {
                StartGame();
            }
            break;
    }
}

/* The piece's cells in a row of the well, were its grid's top at `top`. */
static unsigned int PieceCells(int row, int top) {
    return row >= top && row < top + GRID_SIZE ? PieceRow(row - top) : 0;
}

unsigned int RefreshWellRow(int row, WellRow* shown) {
    unsigned int settled = BoardRow(row);
    unsigned int falling = 0;
    unsigned int ghost = 0;
    unsigned int changed;

    if (phase == PHASE_CLEARING) {
        if (settled == FULL_ROW) {
            settled = wipe_masks[phase_frames / WIPE_PERIOD];
        }
    } else if (phase != PHASE_TITLE) {
        falling = PieceCells(row, cur_line);
        settled &= ~falling;
        if (phase != PHASE_OVER) {
            ghost = PieceCells(row, cur_line + drop_rows) & ~(falling | settled);
        }
    }
    changed = (shown->settled ^ settled) | (shown->falling ^ falling) | (shown->ghost ^ ghost);
    shown->settled = settled;
    shown->falling = falling;
    shown->ghost = ghost;
    return changed;
}
