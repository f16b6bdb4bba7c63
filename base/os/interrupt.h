/* Ctrl-C and its kin, noted so that long jobs can stop tidily. A second one ends the program at once. */
#ifndef BASE_OS_INTERRUPT_H
#define BASE_OS_INTERRUPT_H

#include "base/failure.h"

void interrupt_catch(void);
void interrupt_notify(void (*in_handler)(void));
void interrupt_release(void); /* from here on, the first does too */
/* False once a signal has come, with a failure that names it. */
bool interrupt_check(struct failure *failure);

#endif
