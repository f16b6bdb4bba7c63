/* What is wrong with single nodes, from the text of --byzantine and --clock. The setup has its algorithm. */
#ifndef ENGINE_SCENARIO_FAULTS_NODE_FAULTS_H
#define ENGINE_SCENARIO_FAULTS_NODE_FAULTS_H

#include "engine/scenario/setup.h"

bool node_faults_add_traitor(struct setup *setup, const char *text, struct failure *failure);
bool node_faults_add_clock(struct setup *setup, const char *text, struct failure *failure);

#endif
