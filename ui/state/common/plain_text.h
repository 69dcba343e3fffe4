#pragma once

#include <QString>

namespace apn {

// Names of files, classes and attributes are the user's text. These keep them text where Qt or a spreadsheet
// would read markup or a formula into them.

inline QString plainToolTip(const QString& text)
{
    return u"<p style='white-space:pre'>" + text.toHtmlEscaped() + u"</p>";
}

/// In a menu, an ampersand marks a mnemonic and a tab starts the shortcut's column.
inline QString plainMenuText(QString text)
{
    return text.replace(u'&', QStringLiteral("&&")).replace(u'\t', u' ');
}

/// One cell of tab-separated text.
inline QString spreadsheetCell(const QString& text)
{
    const QString cell = text.simplified();
    const bool interpreted = !cell.isEmpty() && QStringView(u"=+-@\"").contains(cell.front());
    return interpreted ? u'\'' + cell : cell;
}

} // namespace apn
