#include "core/nn/network.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class NetworkTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sizesAreThePublishedOnes_data() {
        QTest::addColumn<QString>("backbone");
        QTest::addColumn<qint64>("parameters");
        QTest::addColumn<QString>("features");
        QTest::newRow("18") << "resnet18" << qint64{11'689'512} << "512 x 7 x 7";
        QTest::newRow("34") << "resnet34" << qint64{21'797'672} << "512 x 7 x 7";
        QTest::newRow("50") << "resnet50" << qint64{25'557'032} << "2048 x 7 x 7";
    }
    void sizesAreThePublishedOnes() {
        QFETCH(const QString, backbone);
        const QList<StageSummary> stages =
            summarise({.backbone = backbone, .head = Head::Plain, .outputs = 1000}, 224);
        qint64 total = 0;
        for (const StageSummary& stage : stages) {
            total += stage.parameters;
        }
        QTEST(total, "parameters");
        QTEST(stages[stages.size() - 3].output, "features");
    }

    void everyBackboneLearnsAtItsOwnRatesAndFreezes_data() {
        QTest::addColumn<QString>("key");
        for (const Backbone& backbone : backbones()) {
            QTest::newRow(backbone.key) << backbone.key;
        }
    }
    void everyBackboneLearnsAtItsOwnRatesAndFreezes() {
        QFETCH(const QString, key);
        const Backbone& backbone = backboneNamed(key);
        QCOMPARE(&backboneNamed(backbone.timmName), &backbone);
        Network network({.backbone = key, .head = Head::Plain, .outputs = 3});
        const auto groups = network.parameterGroups();
        QCOMPARE(groups.size(), 3);
        qint64 inBackbone = 0;
        for (const at::Tensor& parameter : groups[0]) {
            inBackbone += parameter.numel();
        }
        QCOMPARE_GT(inBackbone, 0);
        for (const at::Tensor& parameter : groups[1]) {
            inBackbone += parameter.numel();
        }
        QCOMPARE(inBackbone, backbone.parameters);

        network.randomise(1);
        network.setFrozen(true);
        // At a size that is no multiple of a patch, nor of a stride.
        const at::Tensor logits = network.forward(at::randn({2, 3, 37, 37}), {.training = true});
        logits.square().sum().backward();
        const std::vector<std::string> head = network.outputNames();
        for (const auto& [name, tensor] : network.state()) {
            const bool learns = tensor.requires_grad();
            QVERIFY2(learns == tensor.grad().defined(), name.c_str());
            QVERIFY2(tensor.dim() == 1 || learns == std::ranges::contains(head, name), name.c_str());
        }
    }

    void featureMapsHaveTheirStridesAndEndInWhatIsPooled_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QStringList>("shapes"); // the stride, then channels, rows and columns
        QTest::newRow("resnet18") << "resnet18"
                                  << QStringList{"4: 64 16 24", "8: 128 8 12", "16: 256 4 6", "32: 512 2 3"};
        QTest::newRow("resnet50") << "resnet50"
                                  << QStringList{"4: 256 16 24", "8: 512 8 12", "16: 1024 4 6",
                                                 "32: 2048 2 3"};
        QTest::newRow("convnext") << "convnext-tiny"
                                  << QStringList{"4: 96 16 24", "8: 192 8 12", "16: 384 4 6", "32: 768 2 3"};
        QTest::newRow("mobilenet") << "mobilenetv3-large"
                                   << QStringList{"4: 24 16 24", "8: 40 8 12", "16: 112 4 6", "32: 960 2 3"};
        QTest::newRow("efficientnet")
            << "efficientnet-b0" << QStringList{"4: 24 16 24", "8: 40 8 12", "16: 112 4 6", "32: 320 2 3"};
        QTest::newRow("vit") << "vit-small" << QStringList(4, "16: 384 4 6");
        QTest::newRow("dinov2") << "dinov2-small" << QStringList(4, "14: 384 5 7");
    }
    void featureMapsHaveTheirStridesAndEndInWhatIsPooled() {
        QFETCH(const QString, key);
        Network network({.backbone = key, .head = Head::Plain});
        network.randomise(1);
        const at::NoGradGuard noGradients;
        const at::Tensor input = at::randn({2, 3, 64, 96});
        const std::vector<FeatureMap> maps = network.featureMaps(input, {});
        QStringList shapes;
        for (const FeatureMap& map : maps) {
            shapes << fill("%1: %2 %3 %4", map.stride, map.channels(), map.values.size(2),
                           map.values.size(3));
            QCOMPARE(map.values.equal(maps.back().values), &map == &maps.back());
        }
        QTEST(shapes, "shapes");
        const at::Tensor last = maps.back().values;
        if (backboneNamed(key).patch > 0) {
            QVERIFY(last.flatten(2).transpose(1, 2).equal(network.map(input, {}).slice(1, 1)));
            return;
        }
        QVERIFY(network.pooled(last, {}).equal(network.features(input, {})));
        for (const auto& [reading, level] : {std::pair(Reading::Tiles, 1), {Reading::Patches, 2}}) {
            Network patches({.backbone = key, .reading = reading});
            const at::Tensor map = maps.at(level).values;
            const int64_t more =
                reading == Reading::Tiles && key != u"convnext-tiny" ? 1 : 0; // from the margin
            const at::Tensor read = patches.features(input, {});
            QCOMPARE(read.size(1), (map.size(2) + more) * (map.size(3) + more));
            QCOMPARE(read.size(2), map.size(1));
        }
    }

    void aTransformerSeesItsLastRowAndColumn() {
        Network network({.backbone = "dinov2-small", .head = Head::Plain});
        network.randomise(1);
        const at::Tensor image = at::zeros({1, 3, 30, 30});
        const at::Tensor before = network.forward(image, {});
        image.select(3, 29).select(2, 29).fill_(9);
        QVERIFY(!network.forward(image, {}).allclose(before));
    }

    void weightsUnderThePublishersNamesAreTranslated() {
        Network source({.backbone = "dinov2-small", .head = Head::Plain});
        source.randomise(1);
        TensorMap theirs = source.state();
        const at::Tensor joined = theirs.extract("blocks.3.attn.qkv.weight").mapped().detach();
        for (int64_t i = 0; const char* part : {"query", "key", "value"}) {
            theirs[std::string("encoder.layer.3.attention.attention.") + part + ".weight"] =
                joined.narrow(0, 384 * i++, 384);
        }
        theirs["embeddings.position_embeddings"] = theirs.extract("pos_embed").mapped();
        theirs["embeddings.mask_token"] = at::zeros({1, 384});
        Network loaded({.backbone = "dinov2-small"});
        loaded.loadBackbone(theirs);
        QVERIFY(loaded.state().at("blocks.3.attn.qkv.weight").equal(joined));
        QVERIFY(loaded.state().at("pos_embed").equal(source.state().at("pos_embed")));
        theirs.erase("encoder.layer.3.attention.attention.key.weight");
        VERIFY_REFUSED(loaded.loadBackbone(theirs), Mismatch, "blocks.3.attn.qkv.weight");
    }

    void theConcatHeadPoolsMaximumFirstAndHasNoLinearBias() {
        const Network network({.outputs = 3});
        const at::Tensor map = at::tensor({1.F, 2.F, 3.F, 6.F}).view({1, 1, 2, 2});
        QVERIFY(
            network.stages().end()[-2].layer->forward(map, {}).equal(at::tensor({6.F, 3.F}).view({1, 2})));
        QCOMPARE(summarise({.outputs = 3}, 32).last().parameters, 2 * 1024 + 1024 * 512 + 2 * 512 + 512 * 3);
        QCOMPARE(network.parameterGroups().size(), 3);
    }

    void weightsOfAnotherModelAreRefused() {
        Network small({});
        Network large({.backbone = "resnet34"});
        VERIFY_REFUSED(small.loadBackbone(large.state()), Mismatch, "ResNet-18");
        VERIFY_REFUSED(large.loadBackbone(small.state()), Mismatch, "ResNet-34");
        Network otherHead({.head = Head::Plain, .outputs = 9});
        otherHead.randomise(1);
        small.loadBackbone(otherHead.state());
        QVERIFY(
            small.state().at("layer4.1.conv2.weight").equal(otherHead.state().at("layer4.1.conv2.weight")));
        VERIFY_REFUSED(small.loadAll(otherHead.state()), Mismatch, "ResNet-18");
    }

    void readsSafetensorsAsItsSpecificationLaysItOut() {
        const QByteArray header = R"({"x":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}})";
        const QByteArray bytes = QByteArray(1, static_cast<char>(header.size())) + QByteArray(7, '\0') +
                                 header + QByteArray::fromHex("003c00c0");
        QVERIFY(
            parseTensors(bytes).tensors.at("x").to(at::kFloat).equal(at::tensor({1.F, -2.F}).view({1, 2})));
    }

    void safetensorsSurviveARoundTripAndRefuseDamage() {
        const TensorFile file{.tensors = {{"a", at::arange(6.0).view({2, 3}).t()}, {"b", at::arange(2)}},
                              .metadata = {{"k", "猫"}}};
        const QByteArray bytes = serialiseTensors(file);
        QCOMPARE(parseTensors(bytes).metadata, file.metadata);
        QVERIFY(parseTensors(bytes).tensors.at("a").equal(file.tensors.at("a")));
        for (qsizetype length = 0; length < bytes.size(); ++length) {
            QVERIFY(!errorOf([&] { std::ignore = parseTensors(bytes.first(length)); }).isEmpty());
        }
        VERIFY_REFUSED(parseTensors(QByteArray(bytes).replace("[3,2]", "[9,9]")), Damaged);
    }
};

PUPIL_SUITE(NetworkTest);

} // namespace

#include "network_test.moc"
