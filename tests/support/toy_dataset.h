#pragma once

#include "tests/support/test_files.h"

namespace apn::test {

/// Writes a dataset in CUB's layout, with an xlsa17 split, into the scratch folder under `name`, and returns
/// its path. Its classes are patches of red, green, blue, yellow, magenta and cyan, and its three attributes
/// are the primaries. Yellow is the validation class and cyan is unseen. Each class has 30 images, 00.png
/// to 29.png, of which the last five are test images. images.txt is in the reverse of the split's order.
QString writeToyDataset(const Scratch& scratch, const QString& name = QStringLiteral("toy"));

} // namespace apn::test
