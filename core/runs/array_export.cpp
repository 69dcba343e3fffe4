#include "core/runs/array_export.h"

#include "core/datasets/npz_writer.h"
#include "core/runs/run_file.h"

#include <format>

namespace apn {
namespace {

using Images = std::span<const ExportedImage>;

void addColumns(NpzWriter& file, const RunInfo& info, const Vocabulary& words, Images images)
{
    const auto addTexts = [&](const char* name, const auto& textOf) {
        file.addTexts(name, images.size(), [&](std::size_t row) { return textOf(*images[row].image); });
    };
    const auto addNumbers = [&](const char* name, const auto& numberOf) {
        file.startNumbers(name, {std::ssize(images)});
        for (const ExportedImage& item : images) {
            file.append(std::array{static_cast<float>(numberOf(*item.image))});
        }
    };
    const auto className = [&](std::int32_t index) {
        return index == noIndex ? std::string_view() : words.classes[index];
    };
    addTexts("paths", [](const ScoredImage& image) -> std::string_view { return image.name; });
    addTexts("labels", [&](const ScoredImage& image) { return className(image.trueClass); });
    addTexts("predictions", [&](const ScoredImage& image) { return className(image.predictedClass); });
    addTexts("split", [](const ScoredImage& image) { return nameOf(image.split); });
    addTexts("model_saw", [](const ScoredImage& image) { return nameOf(image.exposure); });
    addNumbers("confidence", [](const ScoredImage& image) { return image.confidence; });
    addNumbers("correct", [](const ScoredImage& image) {
        return image.correctness == Correctness::Unknown
                   ? NAN
                   : static_cast<float>(image.correctness == Correctness::Right);
    });
    file.addTexts("classes", info.knownClasses,
                  [&](std::size_t index) -> std::string_view { return words.classes[index]; });
    file.addTexts("attributes", words.attributes.size(),
                  [&](std::size_t index) -> std::string_view { return words.attributes[index]; });
}

} // namespace

void writeArrays(const QString& path, const ScoreSource& run, Images images, const std::string& notes,
                 const Job& job)
{
    const RunFile stored(run.runPath, RunFile::Mode::Read);
    NpzWriter file(path);
    addColumns(file, stored.info().value_or(RunInfo()), run.set.vocabulary, images);
    file.addTexts("notes", notes.empty() ? 0 : 1, [&](std::size_t) -> std::string_view { return notes; });

    std::vector<std::uint32_t> ids;
    std::ranges::transform(images, std::back_inserter(ids),
                           [](const ExportedImage& item) { return item.image->id; });
    std::size_t row = 0;
    std::vector<float> values;
    const auto append = [&](const char* name, const auto& source, const auto& valueOf) {
        job.throwIfStopped();
        if (row == 0) {
            file.startNumbers(name, {std::ssize(ids), std::ssize(source)});
        }
        values.resize(source.size());
        std::ranges::transform(source, values.begin(), valueOf);
        file.append(values);
        ++row;
    };
    const auto finish = [&](const char* name) {
        if (std::exchange(row, 0) < ids.size()) {
            job.onNotice(std::format(
                "The run is from an earlier version, so {} are left out. Score it again to have them.",
                name));
        }
    };

    // A run has the softmax and the largest logit, from which the others follow.
    if (std::ranges::all_of(images, [](const ExportedImage& item) {
            return item.image->scores[Score::MaxLogit].has_value();
        })) {
        stored.forEachProbabilities(
            [&](std::uint32_t, std::span<const float> softmax) {
                const double shift = images[row].image->scores[Score::MaxLogit].value_or(0) -
                                     std::log(std::ranges::max(softmax));
                append("logits", softmax,
                       [shift](float share) { return static_cast<float>(std::log(share) + shift); });
            },
            ids);
        finish("logits");
        stored.forEachPeaks(
            [&](std::uint32_t, std::span<const Peak> peaks) {
                append("attribute_confidences", peaks, std::mem_fn(&Peak::confidence));
            },
            ids);
    }
    finish("logits and attribute_confidences");
    const std::set<std::uint32_t> lacking = stored.withoutEmbeddings();
    if (std::ranges::none_of(ids, [&](std::uint32_t id) { return lacking.contains(id); })) {
        stored.forEachEmbedding(
            [&](std::uint32_t, float step, std::span<const std::int8_t> codes) {
                append("embeddings", codes,
                       [step](std::int8_t code) { return step * static_cast<float>(code); });
            },
            ids);
    }
    finish("embeddings");
    file.commit();
}

} // namespace apn
