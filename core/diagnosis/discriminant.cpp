#include "core/diagnosis/discriminant.h"

#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <random>

namespace apn {
namespace {

constexpr std::int64_t mostDirections = 512;
constexpr std::size_t teachersAtOnce = 2048;

std::span<float> floatsIn(const at::Tensor& tensor)
{
    return {tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel())};
}

at::Tensor unpackedRows(const Embeddings& rows, std::span<const std::size_t> places)
{
    const at::Tensor values = at::zeros({std::ssize(places), static_cast<std::int64_t>(rows.width)});
    for (std::size_t place = 0; place < places.size(); ++place) {
        rows.unpack(places[place], floatsIn(values).subspan(place * rows.width, rows.width));
    }
    return values;
}

/// Nearly the principal components, by subspace iteration, which is far quicker than finding them all.
at::Tensor mainDirections(const at::Tensor& scatter, const Job& job)
{
    at::Tensor directions = at::zeros({scatter.size(0), mostDirections});
    std::mt19937_64 random(static_cast<std::uint64_t>(scatter.size(0)));
    std::ranges::generate(floatsIn(directions), [&] { return random() % 2 == 0 ? 1.0F : -1.0F; });
    for (int step = 0; step < 3; ++step) {
        job.throwIfStopped();
        directions = std::get<0>(at::linalg_qr(scatter.mm(directions)));
    }
    return directions;
}

at::Tensor squaredDistancesBetween(const at::Tensor& points, const at::Tensor& means)
{
    return means.square().sum(1).addmm(points, means.t(), 1, -2).add_(points.square().sum(1, true));
}

/// A mean of n rows is itself off by 1/n of a row's usual squared distance, which is taken off again. For a
/// row that is nearer than usual, it is 1/n of its own.
at::Tensor fromTrueMeans(const at::Tensor& distances, const at::Tensor& sizes, float usual)
{
    const at::Tensor counts = sizes.clamp_min(1);
    return distances.sub_(distances.div(counts.add(1)).clamp_max_(counts.reciprocal().mul_(usual)));
}

Matrix fitsFromDistances(float usual, const at::Tensor& distances)
{
    const at::Tensor fits = distances.clamp_min_(0).div_(usual).sqrt_().neg_();
    const std::span values = floatsIn(fits);
    return {.rows = static_cast<std::size_t>(fits.size(0)),
            .columns = static_cast<std::size_t>(fits.size(1)),
            .values = {values.begin(), values.end()}};
}

} // namespace

struct Discriminant::Tensors
{
    at::Tensor centre;     ///< of the rows
    at::Tensor directions; ///< that are kept of a row, as columns
    at::Tensor points;     ///< the teachers along these
    at::Tensor labels;
    at::Tensor sizes;     ///< each class's weight
    at::Tensor whitening; ///< of a row less the centre, so that the scatter within the classes is 1
    at::Tensor whitePoints;
    at::Tensor whiteMeans;
    at::Tensor
        ownDistances;     ///< each teacher's from its class's true mean, squared, as if it had been left out
    at::Tensor leverages; ///< Sherman and Morrison's factor, for taking each teacher out of the scatter
    float usualDistance = 0;
};

Discriminant::Discriminant(const Embeddings& rows, std::span<const std::size_t> teachers,
                           std::span<const std::int32_t> labels, const Job& job)
    : m_rows(&rows)
    , m_tensors(std::make_shared<Tensors>())
{
    const auto inBatches = [&](const auto& use) {
        for (std::size_t first = 0; first < teachers.size(); first += teachersAtOnce) {
            job.throwIfStopped();
            use(unpackedRows(rows,
                             teachers.subspan(first, std::min(teachersAtOnce, teachers.size() - first))));
        }
    };
    Tensors& own = *m_tensors;
    const auto width = static_cast<std::int64_t>(rows.width);
    own.centre = at::zeros({width});
    inBatches([&](const at::Tensor& batch) { own.centre.add_(batch.sum(0).div_(std::ssize(teachers))); });
    if (width > mostDirections) {
        const at::Tensor scatter = at::zeros({width, width});
        inBatches([&](const at::Tensor& batch) {
            batch.sub_(own.centre);
            scatter.addmm_(batch.t(), batch);
        });
        own.directions = mainDirections(scatter, job);
    } else {
        own.directions = at::eye(width);
    }
    own.points = at::zeros({std::ssize(teachers), own.directions.size(1)});
    std::int64_t done = 0;
    inBatches([&](const at::Tensor& batch) {
        own.points.narrow(0, done, batch.size(0)).copy_(batch.sub_(own.centre).mm(own.directions));
        done += batch.size(0);
    });
    std::vector<std::int64_t> taught(teachers.size());
    std::ranges::transform(teachers, taught.begin(), [&](std::size_t row) { return labels[row]; });
    own.labels = at::tensor(taught);
}

void Discriminant::fit(const std::vector<float>& weights, const Job& job)
{
    Tensors& own = *m_tensors;
    const std::int64_t width = own.points.size(1);
    const std::int64_t classes = own.labels.max().item<std::int64_t>() + 1;
    const at::Tensor parts = at::tensor(weights).unsqueeze(1);
    own.sizes = at::zeros({classes, 1}).index_add_(0, own.labels, parts);
    const at::Tensor means =
        at::zeros({classes, width}).index_add_(0, own.labels, own.points.mul(parts)).div_(own.sizes);
    const at::Tensor offsets = means.index_select(0, own.labels).sub_(own.points).mul_(parts.sqrt());
    const at::Tensor scatter = at::zeros({width, width}, at::kDouble);
    for (const at::Tensor& batch : offsets.split(teachersAtOnce)) {
        job.throwIfStopped();
        scatter.add_(batch.t().mm(batch));
    }
    // It keeps the quiet directions, whose variance few rows misjudge, from ruling.
    const double ridge = (0.3 * scatter.trace().item<double>() / static_cast<double>(width)) + 1e-9;
    const at::Tensor identity = at::eye(width, at::kDouble);
    const at::Tensor factor = at::linalg_cholesky(scatter.add(identity, ridge));
    const at::Tensor whitening = at::linalg_solve_triangular(factor, identity, false).t().to(at::kFloat);
    own.whitening = own.directions.mm(whitening);
    own.whitePoints = own.points.mm(whitening);
    own.whiteMeans = means.mm(whitening);

    // Without a teacher, its offset from its class's mean is `stretch` times as long.
    const at::Tensor lengths =
        own.whiteMeans.index_select(0, own.labels).sub_(own.whitePoints).square_().sum(1, true);
    const at::Tensor others = own.sizes.index_select(0, own.labels).sub_(parts).clamp_min_(1e-3);
    const at::Tensor stretch = parts.div(others).add_(1);
    const at::Tensor kept = parts.mul(stretch).mul_(lengths).neg_().add_(1).clamp_min_(1e-4);
    own.leverages = parts.mul(stretch).div_(kept);
    own.ownDistances =
        stretch.square().mul_(lengths).div_(kept).div_(others.clamp_min(1).reciprocal_().add_(1));
    const at::Tensor accompanied = others.gt(1e-3);
    own.usualDistance =
        own.ownDistances.mul(accompanied).sum().div_(accompanied.sum().clamp_min_(1)).item<float>() + 1e-9F;
}

Matrix Discriminant::fitsOfTeachers(std::size_t first, std::size_t count) const
{
    const Tensors& own = *m_tensors;
    const auto part = [&](const at::Tensor& all) {
        return all.narrow(0, static_cast<std::int64_t>(first), static_cast<std::int64_t>(count));
    };
    const at::Tensor points = part(own.whitePoints);
    const at::Tensor labels = part(own.labels);
    const at::Tensor offsets = points.sub(own.whiteMeans.index_select(0, labels));
    const at::Tensor along = offsets.mul(points).sum(1, true).sub(offsets.mm(own.whiteMeans.t()));
    const at::Tensor distances =
        squaredDistancesBetween(points, own.whiteMeans).addcmul_(along.square_(), part(own.leverages));
    return fitsFromDistances(own.usualDistance,
                             fromTrueMeans(distances, own.sizes.t(), own.usualDistance)
                                 .scatter_(1, labels.unsqueeze(1), part(own.ownDistances)));
}

Matrix Discriminant::fitsOfOthers(std::span<const std::size_t> others) const
{
    const Tensors& own = *m_tensors;
    const at::Tensor points = unpackedRows(*m_rows, others).sub_(own.centre).mm(own.whitening);
    return fitsFromDistances(own.usualDistance, fromTrueMeans(squaredDistancesBetween(points, own.whiteMeans),
                                                              own.sizes.t(), own.usualDistance));
}

} // namespace apn
