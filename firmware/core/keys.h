/* Turns one raw sample of the keys a frame into clean presses. */
#ifndef KEYS_H
#define KEYS_H

#define FRAMES_PER_SECOND 60

enum {
    KEY_UP = 1 << 0,
    KEY_DOWN = 1 << 1,
    KEY_LEFT = 1 << 2,
    KEY_RIGHT = 1 << 3,
    KEY_FIRE = 1 << 4,
    KEY_START = 1 << 5,
    KEY_TURN_BACK = 1 << 6 /* For boards that have room for a seventh key. */
};

typedef struct {
    unsigned int held;
    unsigned int pressed; /* Went down in this frame. */
    unsigned int last_sample;
} Keys;

/* A press counts at once, but a release only on the second open sample in a row. So there is no lag, and a contact
 * may bounce for up to two frames. */
void KeysUpdate(Keys* keys, unsigned int sample);

#endif
