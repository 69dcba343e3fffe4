#include "core/pipeline/training/training_plan.h"

#include "core/pipeline/files/file_io.h"

#include <QSet>

#include <algorithm>
#include <cmath>
#include <random>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr std::size_t heldOutEvery = 5;

std::size_t indexOf(const std::vector<std::string>& names, const std::string& name)
{
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
}

/// A class that several datasets have keeps the first one's values.
void joinClasses(std::span<const Dataset> datasets, TrainingPlan& plan)
{
    plan.attributeNames = datasets.front().attributeNames;
    std::vector<std::vector<float>> columns;
    for (const Dataset& dataset : datasets) {
        if (!std::ranges::is_permutation(dataset.attributeNames, plan.attributeNames)) {
            throw fileError(dataset.source,
                            u"its attributes are not those of %1"_s.arg(datasets.front().source));
        }
        for (std::size_t index = 0; index < dataset.classNames.size(); ++index) {
            if (indexOf(plan.classNames, dataset.classNames[index]) < plan.classNames.size()) {
                continue;
            }
            plan.classNames.push_back(dataset.classNames[index]);
            std::vector<float>& column = columns.emplace_back();
            for (const std::string& attribute : plan.attributeNames) {
                column.push_back(
                    dataset.attributeValues.at(indexOf(dataset.attributeNames, attribute), index));
            }
        }
    }
    plan.attributeValues = Matrix::zeros(plan.attributeNames.size(), columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
        for (std::size_t attribute = 0; attribute < plan.attributeNames.size(); ++attribute) {
            plan.attributeValues.at(attribute, index) = columns[index][attribute];
        }
    }
}

QSet<QString> chooseHeldOut(const Dataset& dataset, std::uint64_t seed)
{
    std::vector<QStringList> byClass(dataset.classNames.size());
    for (const DatasetImage& image : dataset.images) {
        if (isTrainable(image.split)) {
            byClass[image.classIndex].append(image.name);
        }
    }
    std::mt19937_64 random(seed);
    QSet<QString> heldOut;
    for (QStringList& names : byClass) {
        std::ranges::shuffle(names, random);
        for (qsizetype index = heldOutEvery - 1; index < names.size(); index += heldOutEvery) {
            heldOut.insert(names[index]);
        }
    }
    return heldOut;
}

/// The split's validation classes or, where it names none or all, every fifth class that has training images.
std::vector<bool> chooseStandIns(const Dataset& dataset, std::size_t classCount)
{
    std::vector<bool> trainable(classCount);
    std::vector<bool> standIn(classCount);
    for (const DatasetImage& image : dataset.images) {
        if (isTrainable(image.split)) {
            trainable[image.classIndex] = true;
            standIn[image.classIndex] = image.split == Split::Validation;
        }
    }
    if (std::ranges::count(standIn, true) > 0 && standIn != trainable) {
        return standIn;
    }
    std::size_t found = 0;
    for (std::size_t index = 0; index < classCount; ++index) {
        standIn[index] = trainable[index] && ++found % heldOutEvery == 3;
    }
    return standIn;
}

void scaleColumnsToUnitLength(Matrix& matrix)
{
    for (std::size_t column = 0; column < matrix.columns; ++column) {
        double length = 0;
        for (std::size_t row = 0; row < matrix.rows; ++row) {
            length = std::hypot(length, matrix.at(row, column));
        }
        for (std::size_t row = 0; length > 0 && row < matrix.rows; ++row) {
            matrix.at(row, column) /= static_cast<float>(length);
        }
    }
}

} // namespace

TrainingPlan planTraining(std::span<const Dataset> datasets, std::uint64_t seed)
{
    TrainingPlan plan;
    joinClasses(datasets, plan);
    // The first dataset's classes come first in the plan, so its class numbers hold there.
    plan.standIn = chooseStandIns(datasets.front(), plan.classNames.size());

    // Another dataset may have its own version of a test or held-out photograph, under the same name.
    const QSet<QString> heldOut = chooseHeldOut(datasets.front(), seed);
    QSet<QString> tests;
    for (const Dataset& dataset : datasets) {
        for (const DatasetImage& image : dataset.images) {
            if (image.split == Split::Test) {
                tests.insert(image.name);
            }
        }
    }
    for (const Dataset& dataset : datasets) {
        const bool first = &dataset == &datasets.front();
        for (const DatasetImage& image : dataset.images) {
            const bool held = heldOut.contains(image.name);
            if (isTrainable(image.split) && !tests.contains(image.name) && (first || !held)) {
                plan.images.push_back(
                    {.path = image.path,
                     .classIndex = indexOf(plan.classNames, dataset.classNames[image.classIndex]),
                     .heldOut = held});
            }
        }
    }
    return plan;
}

Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen)
{
    Matrix matrix = attributeValues;
    scaleColumnsToUnitLength(matrix);
    const auto seenCount = static_cast<float>(std::ranges::count(seen, true));
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        float mean = 0;
        for (std::size_t column = 0; column < matrix.columns; ++column) {
            mean += seen[column] ? matrix.at(row, column) / seenCount : 0;
        }
        for (std::size_t column = 0; column < matrix.columns; ++column) {
            matrix.at(row, column) -= mean;
        }
    }
    scaleColumnsToUnitLength(matrix);
    return matrix;
}

} // namespace apn
