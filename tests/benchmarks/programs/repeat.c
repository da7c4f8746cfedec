/* Runs one of tests/cycles/programs REPEATS times, on any of the three targets. */

unsigned bench(void);

volatile unsigned result;

int main(void) {
    long left;
    for (left = REPEATS; left > 0; left--) {
        result = bench();
    }
    return 0;
}
