#include "ui/drawing/page.h"

#include "core/files/file_io.h"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QTextLayout>

#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr double longestSide = 200 * pointsPerInch; // PDF's own limit

QFont paperFont(const PageStyle& style)
{
    const QStringList families = QFontDatabase::families();
    const qsizetype index = families.indexOf(style.font.simplified(), 0, Qt::CaseInsensitive);
    if (index < 0 || !QFontDatabase::isSmoothlyScalable(families[index])) {
        constexpr qsizetype listed = 12;
        throw fileError({}, u"no outline font called \"%1\" is installed"_s.arg(style.font),
                        u"Some that are: %1."_s.arg(families.mid(0, listed).join(u", ")));
    }
    // What is not set here would come from the desktop's font.
    QFont font(families[index], -1, QFont::Normal, false);
    font.setStyle(QFont::StyleNormal);
    font.setStyleName({});
    font.setStretch(QFont::AnyStretch);
    font.setPixelSize(qRound(style.fontSize * unitsPerPoint));
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    // A ligature would make "classifier" unsearchable in a PDF.
    font.setFeature("liga", 0);
    return font;
}

} // namespace

const QList<std::pair<QString, QString>>& namedWidths()
{
    static const QList<std::pair<QString, QString>> widths{
        {u"cvpr-column"_s, u"3.25 in"_s}, {u"cvpr-page"_s, u"6.875 in"_s}, {u"neurips"_s, u"5.5 in"_s},
        {u"ieee-column"_s, u"3.5 in"_s},  {u"ieee-page"_s, u"7.16 in"_s},  {u"lncs"_s, u"122 mm"_s}};
    return widths;
}

double lengthInPoints(const QString& text)
{
    static const QHash<QString, double> perInch{
        {u"in"_s, 1}, {u"cm"_s, 2.54}, {u"mm"_s, 25.4}, {u"pt"_s, pointsPerInch}, {u"texpt"_s, 72.27}};
    static const QRegularExpression form(uR"(^([0-9]*[.,]?[0-9]+) ?([a-z]+)$)"_s);
    QString length = text.simplified().toLower();
    QStringList names;
    for (const auto& [name, value] : namedWidths()) {
        length = length == name ? value : length;
        names.append(name);
    }
    const QRegularExpressionMatch parts = form.match(length);
    if (!perInch.contains(parts.captured(2))) {
        throw fileError(
            {}, u"\"%1\" is not a length"_s.arg(text),
            u"Give a number with in, cm, mm, pt or texpt, or one of %1."_s.arg(names.join(u", ")));
    }
    const double points =
        parts.captured(1).replace(u',', u'.').toDouble() * pointsPerInch / perInch[parts.captured(2)];
    if (points < pointsPerInch / 2 || points > longestSide) {
        throw fileError({}, u"the length %1 is not between 0.5 and 200 inches"_s.arg(text));
    }
    return points;
}

Page::Page(const PageStyle& style, const QString& footnote)
    : m_width(lengthInPoints(style.width) * unitsPerPoint)
    , m_height(style.height.isEmpty() ? std::nullopt
                                      : std::optional(lengthInPoints(style.height) * unitsPerPoint))
    , m_font(paperFont(style))
{
    m_title = wrap(style.title, m_width - em());
    m_footnote = wrap(footnote, m_width - em());
    if (m_height) {
        *m_height -= footnoteHeight();
    }
}

double Page::footnoteHeight() const
{
    return m_footnote.isEmpty()
               ? 0
               : unitsPerPoint * std::ceil((heightOf(m_footnote) + (em() / 3)) / unitsPerPoint);
}

double Page::lineHeight() const
{
    return QFontMetrics(m_font).lineSpacing();
}

double Page::advance(const QString& text) const
{
    return QFontMetricsF(m_font).horizontalAdvance(text);
}

QStringList Page::wrap(const QString& text, double width)
{
    // Control characters have no glyph, and are not allowed in SVG.
    static const QRegularExpression unprintable(uR"([ \p{Cc}\p{Zl}\p{Zp}\x{FFFE}\x{FFFF}]+)"_s);
    const QString plain = QString(text).replace(unprintable, u" "_s).trimmed();
    const QFontMetrics metrics(m_font);
    for (const char32_t character : plain.toUcs4()) {
        const QString alone = QString::fromUcs4(&character, 1);
        if (QChar::isPrint(character) && !metrics.inFontUcs4(character) && !m_missing.contains(alone)) {
            m_missing += alone;
        }
    }
    QTextLayout layout(plain, m_font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid() && !plain.isEmpty();
         line = layout.createLine()) {
        line.setLineWidth(width);
        lines.append(plain.mid(line.textStart(), line.textLength()).trimmed());
    }
    layout.endLayout();
    return lines;
}

void Page::paintCentred(QPainter& painter, const QPointF& top, const QStringList& lines) const
{
    double baseline = top.y() + QFontMetricsF(m_font).ascent();
    for (const QString& line : lines) {
        painter.drawText(QPointF(top.x() - (advance(line) / 2), baseline), line);
        baseline += lineHeight();
    }
}

void Page::begin(QPainter& painter, const QTransform& toDevice, double height) const
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing |
                           QPainter::SmoothPixmapTransform | QPainter::LosslessImageRendering);
    painter.setLayoutDirection(Qt::LeftToRight);
    painter.setTransform(toDevice);
    painter.fillRect(QRectF(0, 0, m_width, height + footnoteHeight()), Qt::white);
    painter.setFont(m_font);
    painter.setPen(QColor(0x50, 0x50, 0x50));
    paintCentred(painter, {m_width / 2, height + (em() / 3)}, m_footnote);
    painter.setPen(Qt::black);
    paintCentred(painter, {m_width / 2, 0}, m_title);
}

Drawing Page::finish(double height, std::function<void(QPaintDevice&, const QTransform&)> paint) const
{
    if (height > longestSide * unitsPerPoint) {
        throw Error({}, "the figure would be more than 200 inches high",
                    "Show fewer images, or use more columns.");
    }
    return {.size = {m_width, height + footnoteHeight()},
            .font = m_font,
            .missingCharacters = m_missing,
            .paint = std::move(paint)};
}

void Page::throwTooSmall() const
{
    throw Error({}, std::format("the figure's text does not fit its size at {} pt", em() / unitsPerPoint),
                "Make the figure larger, the font smaller or the text shorter.");
}

} // namespace apn
