#include "core/editing/teaching.h"

#include "core/editing/prototype_edits.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/files/fingerprints.h"
#include "core/images/jpeg.h"
#include "core/layouts/layouts.h"
#include "core/training/study.h"

#include <QDir>

#include <cmath>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

void requirePoints(const Lesson& lesson, const QString& path)
{
    const QString name = QString::fromStdString(lesson.name);
    if (std::ranges::none_of(lesson.pointings,
                             [](const Pointing& pointing) { return pointing.at.has_value(); })) {
        throw fileError(path, u"no row of \"%1\" has a point"_s.arg(name),
                        u"Give x and y for a few images that have it."_s);
    }
    if (std::ranges::all_of(lesson.pointings, [](const Pointing& pointing) {
            return !pointing.at || std::max(pointing.at->x, pointing.at->y) <= 1;
        })) {
        throw fileError(path, u"the points of \"%1\" look like fractions of the image"_s.arg(name),
                        u"Give x and y in pixels, from the top left corner."_s);
    }
}

void addScaled(std::vector<float>& sum, std::span<const float> vector, double weight)
{
    sum.resize(vector.size());
    std::ranges::transform(sum, vector, sum.begin(), [weight](float own, float added) {
        return static_cast<float>(own + (weight * added));
    });
}

Matrix unitCellsOf(const Array& features)
{
    const auto width = static_cast<std::size_t>(features.shape.back());
    Matrix cells{.rows = features.values.size() / width, .columns = width};
    for (std::size_t cell = 0; cell < cells.rows; ++cell) {
        const std::span<const float> vector = std::span(features.values).subspan(cell * width, width);
        std::ranges::copy(withUnitLength({vector.begin(), vector.end()}), std::back_inserter(cells.values));
    }
    return cells;
}

/// The cells around a point, weighted by their nearness, since a click is seldom on a cell's centre.
Matrix cellAround(const Matrix& cells, std::size_t side, Point fraction)
{
    constexpr double reach = 0.6; // in cells
    std::vector<float> sum;
    for (std::size_t cell = 0; cell < cells.rows; ++cell) {
        const Point centre =
            Heatmap{{.rows = side, .columns = side}}.centreOf({.row = cell / side, .column = cell % side});
        const double distance =
            std::hypot(centre.x - fraction.x, centre.y - fraction.y) * static_cast<double>(side) / reach;
        addScaled(sum, cells.row(cell), std::exp(-distance * distance / 2));
    }
    return {.rows = 1, .columns = sum.size(), .values = withUnitLength(sum)};
}

} // namespace

std::vector<Lesson> readLessons(const QString& path)
{
    CsvReader table(path, pathColumns());
    const std::array columns{table.column({u"name"_s, u"attribute"_s}), table.column(pathColumns()),
                             table.column({u"x"_s}), table.column({u"y"_s})};
    if (!std::ranges::all_of(columns, &std::optional<qsizetype>::has_value)) {
        throw table.error(u"the table needs the columns name, path, x and y"_s);
    }
    std::vector<Lesson> lessons;
    while (table.next()) {
        const QString name = table.text(columns[0]).simplified();
        const QString image = table.text(columns[1]).replace(u'\\', u'/');
        const auto number = [&](std::optional<qsizetype> column) {
            return isMissingValue(table.text(column)) ? std::nullopt : table.number(column);
        };
        const std::optional<double> x = number(columns[2]);
        const std::optional<double> y = number(columns[3]);
        if (name.isEmpty() || image.isEmpty() || x.has_value() != y.has_value()) {
            throw table.error(u"the row needs a name, a path, and either both x and y or neither"_s);
        }
        auto lesson = std::ranges::find_if(lessons, [&](const Lesson& other) {
            return name.compare(QString::fromStdString(other.name), Qt::CaseInsensitive) == 0;
        });
        if (lesson == lessons.end()) {
            lesson = lessons.insert(lesson, {.name = name.toStdString()});
        }
        lesson->pointings.push_back({.path = QFileInfo(path).dir().filePath(image),
                                     .at = x && y ? std::optional(Point{.x = *x, .y = *y}) : std::nullopt});
    }
    if (lessons.empty()) {
        throw fileError(path, u"the table has no rows"_s);
    }
    std::ranges::for_each(lessons, [&](const Lesson& lesson) { requirePoints(lesson, path); });
    return lessons;
}

Sighting sightingOf(const Pointing& pointing, RgbImage photo, const Model& model, const BatchRunner& network)
{
    Preprocessing input = model.preprocessing;
    const Point at = pointing.at.value_or(Point{.x = photo.size.width / 2.0, .y = photo.size.height / 2.0});
    if (const bool inside = at.x >= 0 && at.y >= 0 && at.x <= photo.size.width && at.y <= photo.size.height;
        !inside) {
        throw fileError(pointing.path, u"the point %1, %2 is outside its %3 x %4 pixels"_s.arg(at.x)
                                           .arg(at.y)
                                           .arg(photo.size.width)
                                           .arg(photo.size.height));
    }
    const CropGeometry crop = cropGeometry(photo.size, input);
    Point inCrop = crop.toCrop(at);
    if (std::min(inCrop.x, inCrop.y) < 0 || std::max(inCrop.x, inCrop.y) > 1) {
        photo = squareAround(
            photo, at, static_cast<int>(input.cropSide * std::min(crop.x.scale(), crop.y.scale())), &inCrop);
        input.shorterSide = input.cropSide;
    }
    const RgbImage pixels = cropImage(photo, input);
    const ClassifierOutput output = network({&pixels, 1}, Detail::Features).front();
    Sighting sighting{.cells = unitCellsOf(output.features),
                      .lacks = !pointing.at,
                      .patch = pointing.at ? patchOf(pixels, inCrop) : jpegOf(pixels),
                      .content = contentPrint(contentHash(pointing.path))};
    if (pointing.at) {
        sighting.cells = cellAround(sighting.cells, output.gridRows, inCrop);
    }
    return sighting;
}

std::vector<float> taughtDirection(std::span<const Sighting> sightings)
{
    constexpr double contrast = 0.6;
    constexpr int rounds = 3;
    const auto lacks = [](const Sighting& sighting) { return sighting.lacks; };
    const auto counterExamples = static_cast<double>(std::ranges::count_if(sightings, lacks));
    std::vector<float> mean;
    for (const Sighting& sighting : sightings | std::views::filter(std::not_fn(lacks))) {
        addScaled(mean, sighting.cells.values, 1 / (static_cast<double>(sightings.size()) - counterExamples));
    }
    // A counter-example's best match is the same part in another look. Taking it off leaves what is
    // particular to this one. Later rounds find what still matches there, which keeps the peak from straying
    // to another part.
    std::vector<float> direction = mean;
    std::vector<float> rivals;
    for (int round = 1; round <= rounds && counterExamples > 0; ++round) {
        for (const Sighting& sighting : sightings | std::views::filter(lacks)) {
            const auto match = [&](std::size_t cell) {
                return std::inner_product(direction.begin(), direction.end(),
                                          sighting.cells.row(cell).begin(), 0.0);
            };
            addScaled(rivals,
                      sighting.cells.row(
                          std::ranges::max(std::views::iota(std::size_t{0}, sighting.cells.rows), {}, match)),
                      1);
        }
        direction = mean;
        addScaled(direction, rivals, -contrast / (round * counterExamples));
    }
    return withUnitLength(std::move(direction));
}

Heatmap mapOf(const Sighting& sighting, std::span<const float> direction)
{
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(sighting.cells.rows)));
    Heatmap map{Matrix::zeros(side, side)};
    for (std::size_t cell = 0; float& value : map.cells.values) {
        value = (1 + std::inner_product(direction.begin(), direction.end(),
                                        sighting.cells.row(cell++).begin(), 0.0F)) /
                2;
    }
    return map;
}

void teach(Model& model, const std::string& name, std::span<const Sighting> sightings, bool muted)
{
    constexpr std::size_t mostPatches = 3;
    PrototypeNote note{.origin = Origin::Taught};
    std::vector<ImagePrint> prints;
    for (const Sighting& sighting : sightings) {
        prints.push_back({.content = sighting.content});
        if (!sighting.lacks && note.patches.size() < mostPatches) {
            note.patches.push_back(sighting.patch);
        }
    }
    addPrototype(model, name, taughtDirection(sightings), std::move(note), muted);
    model.record.trained.add(prints);
    model.record.taught.add(prints);
}

} // namespace apn
