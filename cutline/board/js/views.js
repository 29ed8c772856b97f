/** Every view, one to a line. A brief keeps only the lines that its board needs. */

export { mount as chart } from "./chart.js";
export { mount as copy } from "./copy.js";
export { mount as crowd } from "./crowd.js";
export { mount as element } from "./element.js";
export { mount as entry } from "./entry.js";
export { mount as guess } from "./guess.js";
export { mount as histograms } from "./histograms.js";
export { mount as jump } from "./jump.js";
export { mount as movable } from "./movable.js";
export { mount as paired } from "./paired.js";
export { mount as person } from "./person.js";
export { mount as range } from "./range.js";
export { mount as reply } from "./reply.js";
export { mount as seats } from "./seats.js";
export { mount as skip } from "./skip.js";
export { mount as slider } from "./slider.js";
export { mount as surface } from "./surface.js";
export { mount as trend } from "./trend.js";
export { mount as value } from "./value.js";
export { mount as whatif } from "./whatif.js";
