// Swaps in the frames that frames.py rendered. A custom element initializes whenever it is
// attached, both in the built book and in a notebook that has just run the cell.
customElements.get("svm-frames") || customElements.define("svm-frames", class extends HTMLElement {
  async connectedCallback() {
    if (this.figure) return;
    this.figure = this.closest("figure");
    const bytes = Uint8Array.from(atob(this.dataset.frames), (char) => char.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const { frames, valueLabels } = await new Response(stream).json();
    this.frames = frames;
    this.valueLabels = valueLabels;
    this.sliders = this.queryAll("input");
    for (const slider of this.sliders) this.bindSlider(slider);
    this.handle = this.createHandle();
    this.renderFrame();
    for (const control of this.queryAll("input, button")) {
      control.disabled = false;
      // JupyterLab would otherwise capture the arrow keys for cell navigation.
      control.dataset.lmSuppressShortcuts = true;
    }
  }

  disconnectedCallback() {
    this.stopPlayback();
  }

  queryAll(selector) {
    return [...this.figure.querySelectorAll(selector)];
  }

  // Frames are in row-major order: the last slider varies fastest.
  get frameIndex() {
    return this.sliders.reduce((index, { max, value }) => index * (+max + 1) + +value, 0);
  }

  getSliderIndices(frameIndex) {
    return this.sliders.reduceRight((indices, { max }) => {
      const index = frameIndex % (+max + 1);
      frameIndex = (frameIndex - index) / (+max + 1);
      return [index, ...indices];
    }, []);
  }

  renderFrame() {
    const { layers, readout, handle } = this.frames[this.frameIndex];
    this.queryAll(".svm-layer").forEach((layer, i) => (layer.innerHTML = layers[i]));
    const status = this.figure.querySelector(".svm-readout");
    // Screen readers must not announce every frame during playback.
    status.ariaLive = this.activePlayButton ? "off" : "polite";
    status.innerHTML = readout;
    this.sliders.forEach((slider, i) => {
      const label = this.valueLabels[i][slider.value];
      slider.ariaValueText = slider.nextElementSibling.textContent = label;
    });
    this.handle.hidden = !handle;
    if (handle) this.moveHandle(...handle);
  }

  moveHandle(panelIndex, x, y) {
    const svg = this.queryAll(".svm-panel > svg")[panelIndex];
    const viewBox = svg.viewBox.baseVal;
    if (this.handle.previousSibling !== svg) svg.after(this.handle);
    svg.onclick = (event) => this.selectNearestFrame(event);
    // Both offsets are percentages of the panel's width, since a legend may add to its height.
    this.handle.style.cssText = `top:0;left:${(100 * (x - viewBox.x)) / viewBox.width}%;
      margin-top:${(100 * (y - viewBox.y)) / viewBox.width}%`;
  }

  bindSlider(slider) {
    const moveSlider = (offset) => {
      slider.valueAsNumber += offset;
      this.renderFrame();
    };
    const isAtEnd = () => slider.value === slider.max;
    const advancePlayback = () => (isAtEnd() ? this.stopPlayback() : moveSlider(1));
    slider.oninput = () => {
      this.stopPlayback();
      this.renderFrame();
    };
    for (const button of slider.closest(".svm-slider").querySelectorAll("button")) {
      button.onclick = () => {
        const wasPlaying = this.activePlayButton === button;
        this.stopPlayback();
        if (button.name !== "play") return moveSlider(button.name === "next" ? 1 : -1);
        if (wasPlaying) return;
        this.activePlayButton = button;
        button.textContent = "Pause";
        moveSlider(isAtEnd() ? -slider.max : 1);
        const delayMs = Math.min(700, Math.max(120, 12000 / slider.max));
        this.timerId = setInterval(advancePlayback, delayMs);
      };
    }
  }

  stopPlayback() {
    clearInterval(this.timerId);
    if (this.activePlayButton) this.activePlayButton.textContent = "Play";
    this.activePlayButton = null;
  }

  createHandle() {
    const handle = document.createElement("div");
    handle.className = "svm-handle";
    handle.onpointerdown = (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      if (handle.hasPointerCapture(event.pointerId)) this.selectNearestFrame(event);
    };
    return handle;
  }

  // Ties in the handle's distance are broken by the smallest change of the slider indices.
  selectNearestFrame({ clientX, clientY }) {
    this.stopPlayback();
    const screenToPanel = this.handle.previousSibling.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(screenToPanel);
    const currentIndices = this.getSliderIndices(this.frameIndex);
    const costs = this.frames.map(({ handle }, frameIndex) => {
      if (!handle) return Infinity;
      const [, handleX, handleY] = handle;
      const indices = this.getSliderIndices(frameIndex);
      const changes = indices.map((index, i) => index - currentIndices[i]);
      return Math.hypot(handleX - x, handleY - y) + 1e-3 * Math.hypot(...changes);
    });
    const nearestIndex = costs.indexOf(Math.min(...costs));
    if (nearestIndex === this.frameIndex) return;
    this.getSliderIndices(nearestIndex).forEach((index, i) => (this.sliders[i].value = index));
    this.renderFrame();
  }
});
