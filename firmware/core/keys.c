#include "keys.h"

void KeysUpdate(Keys* keys, unsigned int sample) {
    keys->pressed = sample & ~keys->held;
    keys->held = sample | keys->last_sample;
    keys->last_sample = sample;
}
