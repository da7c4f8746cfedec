/* Tetris for the PIC24FJ64GA002, with an OLED, sound, and a best score that outlasts the power. */
#include <xc.h>

#include "best_score.h"
#include "bus.h"
#include "chip.h"
#include "game.h"
#include "sound.h"
#include "ssd1306.h"
#include "ticks.h"
#include "view.h"

unsigned int RandomNumber(void) {
    return TMR2;
}

static void Announce(Phase from, Phase to) {
    if (to == PHASE_CLEARING) {
        SoundPlay(880, 10);
    } else if (to == PHASE_OVER) {
        SoundPlay(220, 40);
    } else if (to == PHASE_FALLING && from != PHASE_CLEARING) {
        SoundPlay(440, 10);
    }
}

int main(void) {
    unsigned long saved_score;

    ChipInit();
    T2CONbits.TON = 1;
    BusInit();
    SoundInit();
    ViewInit();
    best_score = saved_score = LoadBestScore();
    TicksInit();

    for (;;) {
        const Phase before = phase;

        GameStep(WaitForKeys());
        SoundStep();
        if (phase != before) {
            Announce(before, phase);
        }
        if (best_score != saved_score) {
            saved_score = best_score;
            SaveBestScore(saved_score);
        }
        ViewDraw();
        while (!IsFrameEnding() && OledSendPage()) {
        }
    }
}
