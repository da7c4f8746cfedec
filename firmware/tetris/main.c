/* Tetris for the dsPIC33FJ256GP710. The engine, the view and the input are whichever are linked with this file. */
#include "clock.h"
#include "game.h"
#include "input.h"
#include "timers.h"
#include "view.h"

unsigned int RandomNumber(void) {
    return FreeRunningCount();
}

int main(void) {
    ClockInit();
    TimersInit(FRAMES_PER_SECOND);
    InputInit();
    ViewInit();

    for (;;) {
        WaitForFrame();
        GameStep(InputSample());
        ViewDraw();
    }
}
