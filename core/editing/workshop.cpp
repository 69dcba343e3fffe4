#include "core/editing/workshop.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/files/fingerprints.h"
#include "core/layouts/open_dataset.h"
#include "core/training/discovery.h"

#include <set>

namespace apn {
namespace {

std::vector<PlannedImage> recordedImages(const Model& model, const QString& path, std::size_t threads,
                                         const Job& job)
{
    const Dataset dataset = openDataset(path, {.stop = job.stop});
    const ClassJoin join = joinClasses(dataset, model);
    std::vector<PlannedImage> images;
    for (const DatasetImage& image : dataset.images) {
        if (const std::int32_t label = join.trueClassOf(image);
            label != noIndex && label < std::ssize(model.classes.names)) {
            images.push_back({.path = image.path, .classIndex = static_cast<std::size_t>(label)});
        }
    }
    onThreads(images.size(), threads, [&](std::size_t index) {
        job.throwIfStopped();
        images[index].print.content = contentPrint(contentHash(images[index].path));
    });
    std::set<Fingerprint> held;
    std::vector<PlannedImage> recorded;
    for (PlannedImage& image : images) {
        const Exposure exposure = model.record.exposureOf(image.print);
        if (exposure == Exposure::Trained ||
            (exposure == Exposure::Calibrated && held.insert(image.print.content).second)) {
            image.role = exposure == Exposure::Trained ? Role::Training : Role::Calibration;
            recorded.push_back(std::move(image));
        }
    }
    thinOut(recorded, model.isImported() ? mostImagesToImport : mostImagesToDiscover);
    return recorded;
}

/// A fit on a part of its classes would forget the others, and one without held-out images would lose its τ.
bool areEnough(const Model& model, std::span<const PlannedImage> images)
{
    std::set<std::size_t> trained;
    for (const PlannedImage& image : images) {
        if (image.role == Role::Training) {
            trained.insert(image.classIndex);
        }
    }
    const bool holdsOut = std::ranges::count(images, Role::Calibration, &PlannedImage::role) > 0;
    return model.isImported() ? !trained.empty() && (holdsOut || !model.calibration)
                              : trained.size() == model.classes.names.size() &&
                                    (holdsOut || model.record.calibrated.ascending().empty());
}

} // namespace

Workshop::Workshop(const Model& model, const QStringList& datasets, BatchRunner network, const Device& device,
                   const Job& job)
{
    if (std::ranges::count(model.classes.seen, false) > 0) {
        m_obstacle = "This model's chance of being right must hold for unseen classes too, which only a new "
                     "training can fit.";
        return;
    }
    for (const QString& dataset : datasets) {
        try {
            m_unread = recordedImages(model, dataset, threadsOf(device), job);
        } catch (const Error&) {
            continue; // it is not there, or is no dataset
        }
        if (areEnough(model, m_unread)) {
            m_study = std::make_unique<Study>(model, std::move(network), device, m_unread.size());
            return;
        }
    }
    m_obstacle =
        "The images that this model was made from were not found, and τ cannot be fitted again without them.";
}

Refit Workshop::refit(Model& edited, const Job& job)
{
    constexpr std::size_t together = 64;
    while (!m_unread.empty()) {
        job.throwIfStopped();
        const std::span<const PlannedImage> batch = batchAt(m_unread, 0, together);
        m_study->read(batch, {.onProgress = job.onProgress, .onNotice = job.onNotice},
                      m_unread.size() - batch.size());
        m_unread.erase(m_unread.begin(), m_unread.begin() + std::ssize(batch));
    }
    const double rate = edited.calibration ? edited.calibration->falseRejection : 0;
    return apn::refit(edited, *m_study, {.falseRejection = rate > 0 ? rate : RefitOptions().falseRejection},
                      job);
}

QStringList placesToLook(const Model& model, QStringList datasets)
{
    return model.dataset.empty() ? datasets : datasets << QString::fromStdString(model.dataset);
}

} // namespace apn
