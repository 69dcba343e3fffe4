#include "core/editing/workshop.h"

#include "core/base/error.h"
#include "core/base/on_threads.h"
#include "core/files/fingerprints.h"
#include "core/layouts/open_dataset.h"
#include "core/training/discovery.h"

#include <set>

namespace apn {
namespace {

/// Gathers the images of a model's record from any number of datasets.
class RecordedImages
{
public:
    explicit RecordedImages(const Model& model)
        : m_model(&model)
    {
    }

    void search(const QString& path, std::size_t threads, const Job& job)
    {
        const Dataset dataset = openDataset(path, {.stop = job.stop});
        const ClassJoin join = joinClasses(dataset, *m_model);
        std::vector<ImagePrint> prints(dataset.images.size());
        onThreads(prints.size(), threads, [&](std::size_t index) {
            job.throwIfStopped();
            const DatasetImage& image = dataset.images[index];
            prints[index] = {.content = contentPrint(contentHash(image.path)),
                             .name = namePrint(image.name, dataset.published)};
        });
        const ImageSet before = m_found;
        std::set<Fingerprint> held;
        for (std::size_t index = 0; const DatasetImage& image : dataset.images) {
            const ImagePrint print{.content = prints[index++].content};
            const Exposure exposure = m_model->record.exposureOf(print);
            const std::int32_t label = join.trueClassOf(image);
            // The label on disk of a relabelled image is known to be wrong.
            if (exposure != Exposure::None && !m_model->record.relabelled.contains(print) &&
                !before.contains(print) && label != noIndex && label < std::ssize(m_model->classes.names) &&
                (exposure == Exposure::Trained || held.insert(print.content).second)) {
                m_images.push_back(
                    {.path = image.path,
                     .classIndex = static_cast<std::size_t>(label),
                     .role = exposure == Exposure::Trained ? Role::Training : Role::Calibration,
                     .print = print});
            }
        }
        m_found.add(prints);
    }

    /// A fit on a small part of them would give another model than the one that is being edited.
    bool areEnough() const
    {
        std::set<std::size_t> classes;
        for (const PlannedImage& image : m_images) {
            if (image.role == Role::Training) {
                classes.insert(image.classIndex);
            }
        }
        // An imported classifier has no class weights to fit, and may have been trained on far more.
        return hasMostOf(m_model->record.calibrated) &&
               (m_model->isImported()
                    ? classes.size() >= 2
                    : hasMostOf(m_model->record.trained) && classes.size() == m_model->classes.names.size());
    }

    std::vector<PlannedImage> take()
    {
        thinOut(m_images, m_model->isImported() ? mostImagesToImport : mostImagesToDiscover);
        return std::move(m_images);
    }

private:
    bool hasMostOf(const ImageSet& set) const
    {
        const auto isFound = [this](Fingerprint print) { return m_found.contains({.content = print}); };
        const auto isLost = [&](Fingerprint print) {
            return !isFound(print) && !m_model->record.taught.contains({.content = print});
        };
        return 10 * std::ranges::count_if(set.ascending(), isLost) <= std::ssize(set.ascending());
    }

    const Model* m_model;
    ImageSet m_found; ///< all images that were seen, of the record or not
    std::vector<PlannedImage> m_images;
};

} // namespace

Workshop::Workshop(const Model& model, const QStringList& datasets, BatchRunner network, const Device& device,
                   const Job& job)
{
    if (std::ranges::count(model.classes.seen, false) > 0) {
        m_obstacle = "This model's chance of being right must hold for unseen classes too, which only a new "
                     "training can fit.";
        return;
    }
    RecordedImages images(model);
    for (const QString& dataset : datasets) {
        try {
            images.search(dataset, threadsOf(device), job);
        } catch (const Error&) {
            continue; // it is not there, or is no dataset
        }
        if (images.areEnough()) {
            m_unread = images.take();
            m_study = std::make_unique<Study>(model, std::move(network), device, m_unread.size());
            return;
        }
    }
    m_obstacle = "The images that trained and calibrated this model were not found, and τ cannot be fitted "
                 "again without them.";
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

QStringList placesToLook(const Model& model, const QStringList& datasets)
{
    return model.dataset.empty() ? datasets : QStringList{QString::fromStdString(model.dataset)} + datasets;
}

} // namespace apn
