/* Timer1 paces the frames. Timer2 runs free, as a source of chance. */
#ifndef TIMERS_H
#define TIMERS_H

/* The rate is in frames a second, 10 or more. */
void TimersInit(unsigned int frame_rate);

/* Rests in Idle until the next frame is due. Returns at once if it is overdue. */
void WaitForFrame(void);

unsigned int FreeRunningCount(void);

#endif
