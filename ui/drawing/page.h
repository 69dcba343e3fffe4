#pragma once

#include <QFont>
#include <QSizeF>
#include <QStringList>
#include <QTransform>

#include <functional>
#include <optional>

class QPaintDevice;
class QPainter;

// Figures for paper are laid out in tenths of a point, with fonts sized in those units and not hinted. So
// neither the screen nor its scale has any say in them.

namespace apn {

inline constexpr double pointsPerInch = 72;
inline constexpr double unitsPerPoint = 10;

/// What every figure has, as the user wrote it.
struct PageStyle
{
    QString width = QStringLiteral("cvpr-column");
    QString height; ///< empty leaves it to the content
    QString font = QStringLiteral("DejaVu Sans");
    double fontSize = 8; ///< in points
    int dpi = 300;       ///< of PNG and TIFF files, and of the photographs in any file
    QString title;

    bool operator==(const PageStyle&) const = default;
};

/// The named widths, each with its length.
const QList<std::pair<QString, QString>>& namedWidths();

/// A named width, or a number with in, cm, mm, pt (1/72 in) or texpt (1/72.27 in). Throws Error.
double lengthInPoints(const QString& text);

/// A finished figure, which any device can show. Any thread may paint it.
struct Drawing
{
    QSizeF size; ///< in units
    QFont font;
    QString missingCharacters; ///< of its text, those that no installed font has
    /// The transform leads from units to the device's pixels.
    std::function<void(QPaintDevice&, const QTransform&)> paint;
};

/// The blank page that a figure is laid out on, and the text that goes on it. Lengths are in units.
class Page
{
public:
    /// The footnote goes below all else, and no other height here includes it. Throws Error for a bad length
    /// or a font that is not installed.
    explicit Page(const PageStyle& style, const QString& footnote = {});

    double width() const { return m_width; }
    std::optional<double> fixedHeight() const { return m_height; }
    const QFont& font() const { return m_font; }
    double em() const { return m_font.pixelSize(); }
    double lineHeight() const;
    double advance(const QString& text) const;
    double heightOf(const QStringList& lines) const
    {
        return lineHeight() * static_cast<double>(lines.size());
    }
    /// What the title takes at the top.
    double titleHeight() const { return m_title.isEmpty() ? 0 : heightOf(m_title) + (em() / 3); }

    /// Any text as plain lines of at most this width, broken between words where that is enough.
    QStringList wrap(const QString& text, double width);
    /// Each line centred on `top`'s x, from its y down.
    void paintCentred(QPainter& painter, const QPointF& top, const QStringList& lines) const;
    /// Whitens the page, writes the title and the footnote, and leaves the painter with the page's font and a
    /// black pen.
    void begin(QPainter& painter, const QTransform& toDevice, double height) const;

    /// Throws Error if the page is past PDF's limit.
    Drawing finish(double height, std::function<void(QPaintDevice&, const QTransform&)> paint) const;
    [[noreturn]] void throwTooSmall() const;

private:
    /// In whole points, as the page is.
    double footnoteHeight() const;

    double m_width;
    std::optional<double> m_height;
    QFont m_font;
    QString m_missing;
    QStringList m_title;
    QStringList m_footnote;
};

} // namespace apn
