#include "core/embeddings/embeddings.h"
#include "tests/support/test_main.h"

#include <numeric>
#include <random>

using namespace apn;

class TestEmbeddings : public QObject
{
    Q_OBJECT

private slots:
    void aCosineIsThatOfTheFloats()
    {
        Matrix vectors = Matrix::zeros(2, 389);
        std::mt19937 random(vectors.values.size());
        std::ranges::generate(vectors.values, [&] { return std::normal_distribution<float>(1, 2)(random); });
        const std::vector first = withUnitLength({vectors.row(0).begin(), vectors.row(0).end()});
        const std::vector second = withUnitLength({vectors.row(1).begin(), vectors.row(1).end()});
        const double exact = std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
        QCOMPARE_LT(std::abs(Embeddings::of(vectors).cosine(0, 1) - exact), 2e-3);
    }

    void zerosAreLikeNothing()
    {
        const Embeddings rows = Embeddings::of({.rows = 2, .columns = 2, .values = {0, 0, 1, 2}});
        QCOMPARE(rows.cosine(0, 1), 0.0F);
    }
};

APN_TEST(TestEmbeddings, QCoreApplication)
#include "test_embeddings.moc"
