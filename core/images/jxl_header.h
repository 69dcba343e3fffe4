#pragma once

#include <QByteArrayView>

namespace apn {

/// Whether a JPEG XL has whole numbers of more than 8 bits, and is marked as linear light. Encoders of arrays
/// mark such samples so by default, whatever they hold, so the mark is not to be followed.
bool hasDefaultLinearMark(QByteArrayView jxl);

} // namespace apn
