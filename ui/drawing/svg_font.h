#pragma once

#include <QByteArray>
#include <QFont>

namespace apn {

/// Qt's SVG only names its font. This adds the glyphs that its text uses, so that it looks the same where the
/// font is not installed. Throws Error.
QByteArray withFontEmbedded(QByteArray svg, const QFont& font);

} // namespace apn
