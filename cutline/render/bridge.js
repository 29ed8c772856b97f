/** An anywidget with no view: it hands the kernel what the boards' frames report. */

export default {
  /** @param {{model: {send: (message: unknown) => void}}} widget */
  initialize({ model }) {
    const channel = new BroadcastChannel("cutline");
    channel.onmessage = ({ data }) => model.send(data);
    return () => channel.close();
  },
};
