#pragma once

#include "core/explain/subject.h"
#include "core/findings/stored_rows.h"
#include "core/network/graph/device.h"
#include "core/runs/score_source.h"
#include "core/sets/filter.h"
#include "ui/drawing/photo.h"

#include <QRectF>

namespace apn {

/// A photograph that is no larger than a figure needs, and what the model made of the original.
struct ExplainedPhoto
{
    QString path; ///< empty for pasted pixels
    Photo photo;
    QRectF crop; ///< in `photo`'s pixels
    Explanation explanation;
};

/// A copy whose longer side is no more than this.
Photo reducedPhoto(RgbImage image, int longerSide);

/// Fetches what exports are made from, each thing once. For one thread at a time. Every function may throw
/// Error or Cancelled.
class ExportSources
{
public:
    struct Setup
    {
        QString modelPath; ///< empty for the built-in model
        std::string device = "auto";
        int threads = 0;
        NetworkPrecision precision = NetworkPrecision::Auto;
        QString runCache;              ///< where datasets are scored into
        bool tablesHaveScores = false; ///< none is taken for a list of images
        std::function<bool(const QString& setPath, const ScoredImage&, const std::string& tag)> hasTag;
        std::shared_ptr<const Edits> edits = std::make_shared<const Edits>();
        std::shared_ptr<FindingCache> found = std::make_shared<FindingCache>();

        // What a window has already.
        std::shared_ptr<const Model> model;
        BatchRunner network;
        std::map<QString, std::vector<ScoreSource>> openSets;
        Photo pasted;
    };

    explicit ExportSources(Setup setup);
    ~ExportSources();
    Q_DISABLE_COPY_MOVE(ExportSources)

    const Setup& setup() const { return m_setup; }
    const std::shared_ptr<const Model>& model();
    const std::string& modelHash();
    /// The same for another model.
    ExportSources& of(const QString& modelPath);

    /// Of a run or a table. A dataset's images of that split are scored into the cache first, and with
    /// `rescore` so is the dataset of another model's run, which itself stays as it is.
    std::vector<ScoreSource> scores(const QString& path, SplitChoice split, bool rescore, const Job& job,
                                    const ColumnMapping& mapping = {}, CropChoice crop = CropChoice::Auto);

    /// `longerSide` bounds the pixels that are kept.
    std::shared_ptr<const ExplainedPhoto> explained(const QString& path, int longerSide, const CropWish& crop,
                                                    const ClassChoice& choice, const Job& job);

    BatchRunner network(const Job& job);

private:
    Setup m_setup;
    std::string m_modelHash;
    std::unique_ptr<Classifier> m_classifier;
    std::map<QString, std::unique_ptr<ExportSources>> m_others;
    std::map<std::tuple<QString, SplitChoice, bool, QStringList, CropChoice>, std::vector<ScoreSource>>
        m_scores;
    struct KeptPhoto
    {
        CropWish crop;
        ClassChoice choice;
        std::shared_ptr<const ExplainedPhoto> photo;
    };
    std::map<std::pair<QString, int>, KeptPhoto> m_photos;
};

} // namespace apn
