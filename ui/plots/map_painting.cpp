#include "ui/plots/map_painting.h"

#include "core/base/names.h"
#include "core/images/overlay.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/score_text.h"

#include <QCoreApplication>
#include <QPainter>
#include <QPainterStateGuard>

#include <ranges>

namespace apn {
namespace {

constexpr std::size_t longestMapLegend = 6;

QColor viridisAt(double share)
{
    const Rgb rgb = colourAt(ColourMap::Viridis, share);
    return {rgb[0], rgb[1], rgb[2]};
}

/// The colours of a few groups can be told apart by anyone. Past those, steps of the golden angle differ
/// most.
QColor groupColour(std::size_t index, std::size_t count, const QPalette& palette)
{
    const auto step = static_cast<float>(index);
    return count <= longestMapLegend ? runStyle(index, palette).colour
                                     : QColor::fromHsvF(std::fmod(step * 0.381966F, 1.0F),
                                                        0.85F - (0.3F * std::fmod(step / 2, 1.0F)),
                                                        0.9F - (0.3F * std::fmod(step / 3, 1.0F)));
}

std::int32_t classOnMap(const RankedRow& entry)
{
    return entry.trueClass != noIndex ? entry.trueClass : entry.predictedClass;
}

void colourByClass(MapScene& scene, std::span<MapDot> dots, const QPalette& palette)
{
    std::map<std::int32_t, std::vector<MapDot*>> byClass;
    for (MapDot& dot : dots) {
        byClass[classOnMap(*dot.entry)].push_back(&dot);
    }
    std::multimap<std::size_t, std::pair<QString, QPointF>, std::greater<>> names;
    for (std::size_t group = 0; auto& ofClass : byClass) {
        const std::int32_t index = ofClass.first;
        std::vector<MapDot*>& members = ofClass.second;
        const QColor colour = groupColour(group++, byClass.size(), palette);
        const QString name = index == noIndex
                                 ? QString()
                                 : QString::fromStdString(readableClass(scene.ranking->classes[index]));
        std::ranges::for_each(members, [rgb = colour.rgb()](MapDot* dot) { dot->colour = rgb; });
        if (byClass.size() <= longestMapLegend) {
            scene.legend.emplace_back(name, colour);
            continue;
        }
        const auto median = [&](float MapDot::* axis) {
            const auto middle = members.begin() + (std::ssize(members) / 2);
            std::ranges::nth_element(members, middle, {}, axis);
            return (*middle)->*axis;
        };
        // At one of its own dots, since the middle of a class in two parts may lie in another.
        const QPointF centre(median(&MapDot::x), median(&MapDot::y));
        const MapDot* nearest = std::ranges::min(members, {}, [&](const MapDot* dot) {
            return (QPointF(dot->x, dot->y) - centre).manhattanLength();
        });
        names.emplace(members.size(), std::pair(name, QPointF(nearest->x, nearest->y)));
    }
    std::ranges::copy(names | std::views::values, std::back_inserter(scene.names));
}

void colourByConfidence(MapScene& scene, std::span<MapDot> dots)
{
    const auto scoreOf = [](const MapDot& dot) { return dot.entry->unitScore; };
    const auto [low, high] = std::ranges::minmax(dots | std::views::transform(scoreOf));
    std::array<QRgb, 256> colours{};
    std::ranges::generate(colours, [step = 0]() mutable { return viridisAt(step++ / 255.0).rgb(); });
    for (MapDot& dot : dots) {
        dot.colour =
            colours.at(high > low ? static_cast<std::size_t>(255 * (scoreOf(dot) - low) / (high - low)) : 0);
    }
    scene.legend.emplace_back(scoreName(scene.ranking->score), Qt::transparent);
    for (const double share : {0.0, 0.5, 1.0}) {
        scene.legend.emplace_back(QString::number(std::lerp(low, high, share), 'f', 2), viridisAt(share));
    }
}

/// The legend has the groups that occur.
void colourByGroup(MapScene& scene, std::span<MapDot> dots,
                   const std::vector<std::pair<QString, QColor>>& groups, const auto& groupOf)
{
    std::vector<bool> occurs(groups.size());
    for (MapDot& dot : dots) {
        const auto group = static_cast<std::size_t>(groupOf(*dot.entry));
        dot.colour = groups[group].second.rgb();
        occurs[group] = true;
    }
    std::ranges::copy_if(groups, std::back_inserter(scene.legend),
                         [&](const auto& group) { return occurs[&group - groups.data()]; });
}

void colourDots(MapScene& scene, std::span<MapDot> dots, MapColour colour, const QPalette& palette)
{
    if (colour == MapColour::Class) {
        colourByClass(scene, dots, palette);
    } else if (colour == MapColour::Confidence) {
        colourByConfidence(scene, dots);
    } else if (colour == MapColour::Outcome) {
        std::ranges::stable_partition(
            dots, [](const MapDot& dot) { return dot.entry->correctness != Correctness::Wrong; });
        colourByGroup(scene, dots,
                      {{QCoreApplication::translate("Map", "Not known"), Qt::gray},
                       {QCoreApplication::translate("Map", "Right"), QColor(0x56, 0xB4, 0xE9)},
                       {QCoreApplication::translate("Map", "Wrong"), QColor(0xD5, 0x5E, 0x00)}},
                      std::mem_fn(&RankedRow::correctness));
    } else {
        std::vector<std::pair<QString, QColor>> sets;
        for (const ScoreSet& set : scene.ranking->sets) {
            sets.emplace_back(QString::fromStdString(set.name),
                              groupColour(sets.size(), scene.ranking->sets.size(), palette));
        }
        colourByGroup(scene, dots, sets, std::mem_fn(&RankedRow::set));
    }
}

} // namespace

MapScene mapScene(const std::shared_ptr<const RankedImages>& ranking, std::span<const RankedRow* const> rows,
                  std::span<const Point> places, const std::function<bool(const RankedRow&)>& wanted,
                  MapColour colour, const QPalette& palette)
{
    MapScene scene{.ranking = ranking};
    const QRgb pale = mixed(palette.color(QPalette::Base), Qt::gray, 0.22F).rgb();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows[row] != nullptr) {
            scene.dots.push_back({.x = static_cast<float>(places[row].x),
                                  .y = static_cast<float>(places[row].y),
                                  .colour = pale,
                                  .entry = rows[row]});
        }
    }
    const std::span<MapDot> shown =
        std::ranges::stable_partition(scene.dots, [&](const MapDot& dot) { return !wanted(*dot.entry); });
    scene.faded = scene.dots.size() - shown.size();
    if (!shown.empty()) {
        colourDots(scene, shown, colour, palette);
    }
    if (!scene.dots.empty()) {
        const auto [left, right] = std::ranges::minmax(scene.dots | std::views::transform(&MapDot::x));
        const auto [top, bottom] = std::ranges::minmax(scene.dots | std::views::transform(&MapDot::y));
        scene.bounds = QRectF(QPointF(left, top), QPointF(right, bottom)).adjusted(-0.03, -0.03, 0.03, 0.03);
    }
    return scene;
}

QTransform fittedMap(const MapScene& scene, const QRectF& area)
{
    const double scale = std::min(area.width() / scene.bounds.width(), area.height() / scene.bounds.height());
    const QPointF shift = area.center() - (scale * scene.bounds.center());
    return {scale, 0, 0, scale, shift.x(), shift.y()};
}

double dotSize(std::size_t count, double side, double largest)
{
    return std::min(largest, 0.4 * side / std::sqrt(static_cast<double>(count) + 1));
}

void plotDots(QImage& image, std::span<const MapDot> dots, const QTransform& toPixels, double size)
{
    const int side = std::max(1, qRound(size));
    std::vector<int> insets; // of each row of a disc
    for (int row = 0; row < side; ++row) {
        const double radius = side / 2.0;
        insets.push_back(qRound(radius - std::sqrt((radius * radius) - std::pow(row + 0.5 - radius, 2))));
    }
    const auto scale = static_cast<float>(toPixels.m11());
    const auto left = static_cast<float>(toPixels.dx() - ((side - 1) / 2.0));
    const auto top = static_cast<float>(toPixels.dy() - ((side - 1) / 2.0));
    const auto lastX = static_cast<float>(image.width() - side);
    const auto lastY = static_cast<float>(image.height() - side);
    const qsizetype stride = image.bytesPerLine() / static_cast<qsizetype>(sizeof(QRgb));
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (const MapDot& dot : dots) {
        const float x = (dot.x * scale) + left;
        const float y = (dot.y * scale) + top;
        if (x >= 0 && y >= 0 && x <= lastX && y <= lastY) {
            QRgb* line = pixels + (static_cast<qsizetype>(y) * stride) + static_cast<qsizetype>(x);
            for (const int inset : insets) {
                std::fill(line + inset, line + side - inset, dot.colour);
                line += stride;
            }
        }
    }
}

void paintMapNames(QPainter& painter, const MapScene& scene, const QTransform& toArea, const QRectF& area,
                   const QPalette& palette)
{
    constexpr std::size_t most = 24;
    const QFontMetricsF metrics(painter.font());
    const double gap = metrics.height() / 2;
    QColor ground = palette.color(QPalette::Base);
    ground.setAlphaF(0.7F);
    std::vector<QRectF> taken;
    painter.setPen(palette.color(QPalette::Text));
    for (const auto& [name, place] : scene.names) {
        const QPointF at = toArea.map(place);
        if (taken.size() == most || !area.contains(at)) {
            continue;
        }
        const QString text = metrics.elidedText(name.simplified(), Qt::ElideRight, area.width() / 2);
        QRectF box(0, at.y() - metrics.height() - (gap / 2), metrics.horizontalAdvance(text),
                   metrics.height());
        box.moveLeft(std::clamp(at.x() - (box.width() / 2), area.left(), area.right() - box.width()));
        box.moveTop(std::max(box.top(), area.top()));
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
            taken.push_back(box.adjusted(-2 * gap, -2 * gap, 2 * gap, 2 * gap));
            painter.fillRect(box, ground);
            painter.drawText(box.topLeft() + QPointF(0, metrics.ascent()), text);
        }
    }
}

double paintMapLegend(QPainter* painter, const QFont& font, const MapScene& scene, const QRectF& area)
{
    const QFontMetricsF metrics(font);
    const double line = metrics.lineSpacing();
    QPointF at = area.topLeft();
    for (const auto& [name, colour] : scene.legend) {
        const QString text = metrics.elidedText(name.simplified(), Qt::ElideRight, area.width() - line);
        const double width = line + metrics.horizontalAdvance(text);
        if (at.x() > area.left() && at.x() + width > area.right()) {
            at = {area.left(), at.y() + line};
        }
        if (painter != nullptr) {
            painter->drawText(at + QPointF(line, metrics.ascent()), text);
            const QPainterStateGuard guard(painter);
            painter->setPen(Qt::NoPen);
            painter->setBrush(colour);
            painter->drawEllipse(at + QPointF(line / 2, line / 2), line / 4, line / 4);
        }
        at.rx() += width + (line / 2);
    }
    return scene.legend.empty() ? 0 : at.y() + line - area.top();
}

Drawing drawMap(const std::shared_ptr<const MapScene>& scene, Page page, int dpi)
{
    constexpr std::size_t mostVectorDots = 20'000;
    for (const QString& name : scene->legend | std::views::keys) {
        page.wrap(name, page.width()); // so that missing characters are noticed
    }
    for (const QString& name : scene->names | std::views::keys) {
        page.wrap(name, page.width());
    }
    const double around =
        page.titleHeight() + paintMapLegend(nullptr, page.font(), *scene, {0, 0, page.width(), 0});
    const double shape = std::clamp(scene->bounds.height() / scene->bounds.width(), 0.5, 1.0);
    const double height = page.fixedHeight().value_or(around + (shape * page.width()));
    const QRectF area(0, page.titleHeight(), page.width(), height - around);
    if (area.height() < 3 * page.em()) {
        page.throwTooSmall();
    }
    return page.finish(height, [=](QPaintDevice& device, const QTransform& toDevice) {
        QPainter painter(&device);
        page.begin(painter, toDevice, height);
        paintMapLegend(&painter, page.font(), *scene, {area.bottomLeft(), QSizeF(area.width(), 0)});
        const QTransform toArea = fittedMap(*scene, area);
        const double size = dotSize(scene->wanted().size(), toArea.m11(), page.em() / 3);
        if (scene->wanted().size() > mostVectorDots) {
            constexpr double longestSide = 8000;
            const double density = std::min(dpi / (pointsPerInch * unitsPerPoint),
                                            longestSide / std::max(area.width(), area.height()));
            QImage image((area.size() * density).toSize(), QImage::Format_RGB32);
            image.fill(Qt::white);
            plotDots(image, scene->wanted(), fittedMap(*scene, image.rect()), size * density);
            painter.drawImage(area, image);
        } else {
            painter.setPen(Qt::NoPen);
            for (const MapDot& dot : scene->wanted()) {
                painter.setBrush(QColor(dot.colour));
                painter.drawEllipse(toArea.map(QPointF(dot.x, dot.y)), size / 2, size / 2);
            }
        }
        paintMapNames(painter, *scene, toArea, area, paperPalette());
    });
}

} // namespace apn
