const FORM = /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;

/** A Kubernetes quantity as a number, exact enough for a bar. */
export function amountOf(quantity) {
  const [, digits, binary, decimal] = FORM.exec(quantity) ?? [];
  const scale = binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1000 ** ('num kMGTPE'.indexOf(decimal ?? ' ') - 3);
  return Number(digits) * scale;
}
