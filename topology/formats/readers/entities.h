/* &uuml; and &#252;, as GML and the labels of DOT have them. */
#ifndef TOPOLOGY_FORMATS_READERS_ENTITIES_H
#define TOPOLOGY_FORMATS_READERS_ENTITIES_H

/* To UTF-8, in place. Those that it does not know stay as they are. */
void decode_entities(char *text);

#endif
