/* The verdict on a history of transactions, in the form that verdict.h prints and the page shows. */
#ifndef VIEWS_CHECK_ISOLATION_H
#define VIEWS_CHECK_ISOLATION_H

#include "history/transactions/anomalies.h"

json_t *isolation_describe(const char *path, const struct transactions *history, enum isolation isolation,
                           struct anomaly *anomaly);

#endif
