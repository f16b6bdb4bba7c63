/* The page that plays one run. */
import { pageData } from './common/dom.ts';
import type { PageData } from './model/data.ts';
import { connectControls } from './player/controls.ts';
import { Player } from './player/player.ts';

connectControls(new Player(pageData<PageData>()));
