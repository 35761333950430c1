"""The networks that are trained in PyTorch, by topic. Each topic is one file of stored values.

Sizes are odd on purpose: the core pads rows to 4 numbers and cuts weights into panels of 32.
"""

from dataclasses import dataclass, field


@dataclass
class Case:
    layers: list
    shape: tuple = (5,)  # of one example: (inputs,), (steps, features) or (height, width, channels)
    choices: int = 0  # if set, each step is an index below this
    rows: int = 23
    classes: int = 0  # 0 for regression
    class_weights: list | None = None
    zeros: float = 0  # the share of inputs that are 0
    scale: float = 1  # of the inputs
    steps: int = 20
    settings: dict = field(default_factory=dict)

    def recipe(self):
        by_activation = {"softmax": "crossEntropy", "sigmoid": "binaryCrossEntropy"}
        return {
            "layers": self.layers,
            "loss": by_activation.get(str(self.layers[-1].get("activation")), "squaredError"),
            "optimizer": {"type": "sgd", "learningRate": 0.05},
            "batchSize": 7 if self.rows > 10 else 4,
        } | self.settings


def dense(units, activation="linear", **more):
    return {"type": "dense", "units": units, "activation": activation, **more}


def conv(filters, kernel, activation="tanh", **more):
    return {
        "type": "conv2d",
        "filters": filters,
        "kernel": kernel,
        "activation": activation,
        **more,
    }


def layer(kind, **more):
    return {"type": kind, **more}


def residual(*layers, **more):
    return layer("residual", layers=list(layers), **more)


def optimizer(kind, rate, **more):
    return {"type": kind, "learningRate": rate, **more}


def on_images(*layers, shape=(7, 6, 3), **more):
    return Case([*layers, dense(3, "softmax")], shape, rows=10, classes=3, **more)


def on_steps(*layers, shape=(6, 3), pool="mean", **more):
    return Case([*layers, layer("timePool", take=pool), dense(2)], shape, rows=10, **more)


def on_text(*layers, **settings):
    return Case(list(layers), (7, 1), choices=5, rows=10, classes=5, settings=settings)


def trained(**settings):
    return Case([dense(6, "tanh"), dense(2)], settings=settings)


def scheduled(kind, **more):
    """PyTorch's schedulers count steps, so these batches are all of one size."""
    settings = {"schedule": layer(kind, **more), "epochs": 5, "batchSize": 6}
    return Case([dense(6, "tanh"), dense(2)], rows=24, settings=settings)


def judged(loss, output, **more):
    return Case([dense(6, "tanh"), output], settings={"loss": loss}, **more)


# What is left out here is PyTorch's default, and so must be Netling's too.
OPTIMIZERS = {
    "sgd": optimizer("sgd", 0.1),
    "momentum": optimizer("momentum", 0.03, momentum=0.9),
    "nesterov": optimizer("nesterov", 0.02, momentum=0.98),
    "rmsprop": optimizer("rmsprop", 0.005),
    "adam": optimizer("adam", 0.01),
    "adamw": optimizer("adamw", 0.02),
}
SMOOTH = ["linear", "sigmoid", "tanh", "relu", "leakyRelu", "gelu", "gaussian"]
WIRED = [
    dense(5, "tanh", connections=[[0, 1], [4, 2, 3], [], [0, 1, 2, 3, 4], [3]]),
    dense(3, "sigmoid", connections=[[0, 1], [1, 2, 3], [4, 0]]),
    dense(2),
]
MIXED = ["weightedSum", "squaredDistance", "weightedSum", "squaredDistance", "squaredDistance"]
MIXED_ACTIVATIONS = ["relu", "gaussian", "gelu", "gaussian", "sigmoid"]

TOPICS = {
    "dense": {
        "one neuron": Case([dense(1)], (1,)),
        "one row at a time": trained(batchSize=1),
        "all rows at once": trained(batchSize=23),
        "deep": Case(
            [dense(3, "tanh"), dense(4), dense(9, "relu"), dense(1, "sigmoid")], classes=2
        ),
        "several panels": Case([dense(37, "tanh"), dense(33, "tanh"), dense(2)], (3,)),
        "large, on inputs that are mostly 0": Case(
            [dense(66, "relu"), dense(3, "softmax")],
            (67,),
            classes=3,
            zeros=0.9,
            settings={"optimizer": OPTIMIZERS["nesterov"], "l2": 0.01},
        ),
    },
    "wired_dense": {
        **{
            f"sparse under {name}": Case(WIRED, settings={"optimizer": each, "l2": 0.02})
            for name, each in OPTIMIZERS.items()
            if name != "adamw"
        },
        "sparse under adamw": Case(WIRED, settings={"optimizer": OPTIMIZERS["adamw"]}),
        "sparse with L1 and clipping": Case(WIRED, settings={"l1": 0.01, "clipNorm": 0.3}),
        "radial, over two panels": Case(
            [dense(7, "tanh"), dense(37, "gaussian", combine="squaredDistance"), dense(2)]
        ),
        "radial": Case([dense(6, "gaussian", combine="squaredDistance"), dense(2)], (2,)),
        "radial after a layer": Case(
            [dense(3, "tanh"), dense(5, "gaussian", combine="squaredDistance"), dense(2)]
        ),
        "mixed": Case([dense(3, "tanh"), dense(5, MIXED_ACTIVATIONS, combine=MIXED), dense(2)]),
        "mixed and sparse": Case(
            [dense(5, "tanh"), WIRED[0] | dense(5, MIXED_ACTIVATIONS, combine=MIXED), dense(2)],
            settings={"optimizer": OPTIMIZERS["adam"]},
        ),
    },
    "registry": {
        "own activation": Case([dense(6, "softplus"), dense(2, "softplus")]),
        "own input function": Case([dense(3), dense(6, "tanh", combine="sineSum"), dense(2)]),
        "own functions in single neurons": Case(
            [
                dense(5, "tanh"),
                WIRED[1] | dense(3, ["softplus", "tanh", "relu"], combine=["sineSum", *MIXED[:2]]),
                dense(2),
            ]
        ),
    },
    "activation": {
        **{
            name: Case([dense(6, name), dense(2)], scale=2) for name in SMOOTH if name != "gaussian"
        },
        "exponential": Case([dense(6, "exponential"), dense(2)], scale=0.5),
        "gaussian": Case([dense(6, "gaussian"), dense(2)], scale=0.5),
        "squaredRelu": Case([dense(6, "squaredRelu"), dense(2)]),
        "softmax": Case([dense(6, "softmax"), dense(2)], scale=2),
        "step": Case([dense(6, "step"), dense(2)], steps=0),
        "one for each neuron": Case([dense(7, SMOOTH), dense(2, ["tanh", "linear"])]),
        "one for each filter": on_images(conv(3, 5, ["relu", "gelu", "tanh"])),
        **{
            f"{name} far from 0": Case([dense(6, name)], scale=30, steps=0, classes=6)
            for name in ["sigmoid", "tanh", "gelu", "softmax"]
        },
    },
    "conv2d": {
        "one channel": on_images(conv(4, 3, "relu"), shape=(6, 7, 1)),
        "stride": on_images(conv(5, 3, stride=2)),
        "padding": on_images(conv(2, 3, padding=1), shape=(4, 5, 2)),
        "a kernel larger than the image": on_images(conv(3, 5, padding=2), shape=(3, 2, 1)),
        "two layers": on_images(conv(5, 2, padding=1), conv(3, 3, stride=2, padding=2)),
        "a stride that skips pixels": on_images(conv(3, 1), conv(2, 2, stride=3)),
        "down to one pixel": on_images(conv(4, 3), conv(6, 3), conv(3, 1), shape=(5, 5, 4)),
        "several panels": on_images(conv(35, 2), conv(2, 2), shape=(4, 3, 1)),
        "many positions and rows": Case(
            [conv(2, 2), conv(1, 2), dense(1)], (10, 9, 1), rows=19, settings={"batchSize": 19}
        ),
        "a small LeNet under Adam": on_images(
            conv(3, 3, "relu"),
            layer("maxPool2d", size=2),
            conv(5, 2, "relu"),
            layer("maxPool2d", size=2),
            layer("flatten"),
            shape=(12, 12, 1),
            settings={"optimizer": optimizer("adam", 0.003), "l2": 0.01},
        ),
    },
    "grouped_conv2d": {
        "depthwise": on_images(conv(6, 1), conv(6, 3, groups=6), shape=(5, 4, 2)),
        "depthwise, on the data": on_images(conv(3, 2, groups=3), shape=(4, 3, 3)),
        "depthwise, in two panels with a stride": on_images(
            conv(37, 1), conv(37, 2, groups=37, stride=2), conv(2, 1), shape=(4, 5, 1)
        ),
        "two filters a channel": on_images(conv(5, 1), conv(10, 2, groups=5), shape=(3, 3, 1)),
        "groups of whole vectors": on_images(conv(8, 1), conv(8, 2, groups=2), shape=(3, 3, 1)),
        "groups of half vectors, with a stride": on_images(
            conv(6, 1), conv(18, 2, groups=3, stride=2, padding=1), conv(2, 1), shape=(3, 4, 1)
        ),
        "same padding": on_images(
            conv(2, 3, padding="same"),
            conv(2, 4, padding="same"),
            conv(2, 3, padding="same", stride=2),
            shape=(5, 4, 1),
        ),
    },
    "global_average_pool2d": {
        "after a layer": on_images(conv(5, 2), layer("globalAveragePool2d"), shape=(4, 3, 2)),
        "on the data": on_images(layer("globalAveragePool2d"), shape=(2, 3, 3)),
    },
    "pool2d": {
        f"{kind}, {name}": case
        for kind in ["maxPool2d", "averagePool2d"]
        for name, case in {
            "with an edge left over": on_images(conv(5, 1), layer(kind, size=2), shape=(5, 7, 2)),
            "overlapping": on_images(conv(3, 2), layer(kind, size=3, stride=1), shape=(6, 5, 2)),
            "with gaps": on_images(conv(2, 1), layer(kind, size=2, stride=3), shape=(8, 5, 1)),
            "on the data": on_images(layer(kind, size=3, stride=2)),
            "with equal values": on_images(
                conv(2, 2), layer(kind, size=2, stride=1), shape=(5, 5, 1), zeros=0.85
            ),
        }.items()
    },
    "flatten": {
        "one channel": on_images(layer("flatten"), shape=(3, 5, 1)),
        "three channels": on_images(layer("flatten"), shape=(3, 2, 3)),
        "after a layer": on_images(conv(5, 2), layer("flatten"), shape=(4, 3, 2)),
        "by a dense layer itself": on_images(shape=(2, 3, 5)),
        "a list": Case([dense(3, "tanh"), layer("flatten"), dense(2)]),
    },
    "batch_norm": {
        "on a list": Case([dense(7), layer("batchNorm", activation="tanh"), dense(2)], rows=21),
        "on the data": Case([layer("batchNorm", momentum=0.3, epsilon=0.01), dense(2)], scale=3),
        "as the output": Case(
            [dense(3, "tanh"), layer("batchNorm", activation="softmax")], rows=21, classes=3
        ),
        "with penalties, under Adam": Case(
            [dense(6, "tanh"), layer("batchNorm"), dense(2)],
            rows=21,
            settings={"optimizer": OPTIMIZERS["adam"], "l2": 0.1},
        ),
        "on images": on_images(conv(5, 2, "linear"), layer("batchNorm"), shape=(4, 3, 2)),
        "on the data's images": on_images(layer("batchNorm"), conv(2, 2), shape=(4, 3, 3)),
    },
    "layer_norm": {
        "on a list": Case([dense(7, "sigmoid"), layer("layerNorm", activation="tanh"), dense(2)]),
        "on whole vectors": Case([dense(8), layer("layerNorm"), dense(2)], rows=22),
        "on the data": Case([layer("layerNorm", epsilon=0.5), dense(2)], scale=3),
        "as the output": Case(
            [dense(5, "tanh"), layer("layerNorm", activation="softmax")], classes=5
        ),
        "with penalties, under Adam": Case(
            [dense(37, "tanh"), layer("layerNorm"), dense(2)],
            settings={"optimizer": optimizer("adam", 0.003), "l2": 0.1},
        ),
        "on images": on_images(conv(5, 2, "linear"), layer("layerNorm"), shape=(4, 3, 2)),
        "on the data's images": on_images(
            layer("layerNorm", epsilon=0.1), conv(2, 2), shape=(4, 3, 3)
        ),
    },
    "residual": {
        "on a list": Case([dense(7, "tanh"), residual(dense(9, "relu"), dense(7)), dense(2)]),
        "on the data": Case([residual(dense(5, "sigmoid")), dense(2)]),
        "as the output": Case(
            [dense(3), residual(dense(6, "tanh"), dense(3), activation="softmax")], classes=3
        ),
        "two blocks with layerNorm, under AdamW": Case(
            [
                dense(6),
                *[residual(layer("layerNorm"), dense(11, "gelu"), dense(6))] * 2,
                layer("layerNorm"),
                dense(3, "softmax"),
            ],
            classes=3,
            settings={"optimizer": optimizer("adamw", 0.003, weightDecay=0.1, epsilon=1e-4)},
        ),
        "one within another": Case(
            [
                dense(5, "relu"),
                residual(residual(dense(5, "tanh"), activation="tanh"), dense(5)),
                dense(1),
            ]
        ),
        "wide enough for a fused update": Case(
            [dense(66, "tanh"), residual(dense(66, "tanh"), activation="tanh"), dense(2)],
            settings={"optimizer": optimizer("sgd", 0.02)},
        ),
        "on images, before pooling": on_images(
            conv(5, 2),
            residual(conv(2, 3, padding=1), conv(5, 1, "linear"), activation="tanh"),
            layer("maxPool2d", size=2),
            shape=(5, 5, 2),
        ),
        "on the data's images": on_images(
            residual(conv(3, 3, "linear", padding=1), layer("batchNorm")), shape=(4, 3, 3)
        ),
    },
    "loss": {
        "squaredError": judged("squaredError", dense(5)),
        "squaredError on classes": judged("squaredError", dense(3, "softmax"), classes=3),
        "squaredError on two classes": judged("squaredError", dense(1, "sigmoid"), classes=2),
        "absoluteError": judged("absoluteError", dense(3)),
        "poisson": judged("poisson", dense(3, "exponential")),
        "huber": judged("huber", dense(3)),
        "huber with a delta": judged({"type": "huber", "delta": 0.3}, dense(1)),
        "binaryCrossEntropy": judged("binaryCrossEntropy", dense(1, "sigmoid"), classes=2),
        "binaryCrossEntropy for each": judged("binaryCrossEntropy", dense(3, "sigmoid"), classes=3),
        "crossEntropy": judged("crossEntropy", dense(5, "softmax"), classes=5),
        "weighted squaredError": judged(
            "squaredError", dense(1, "sigmoid"), classes=2, class_weights=[0.5, 3]
        ),
        "weighted binaryCrossEntropy": judged(
            "binaryCrossEntropy", dense(1, "sigmoid"), classes=2, class_weights=[0.5, 3]
        ),
        "weighted crossEntropy": judged(
            "crossEntropy", dense(3, "softmax"), classes=3, class_weights=[0.5, 3, 1]
        ),
    },
    "optimizer": {
        **{name: trained(optimizer=each) for name, each in OPTIMIZERS.items()},
        **{
            f"{name} with L2": trained(optimizer=each, l2=0.1)
            for name, each in OPTIMIZERS.items()
            if name != "adamw"
        },
        "rmsprop, all set": trained(
            optimizer=optimizer("rmsprop", 0.01, smoothing=0.8, epsilon=0.1)
        ),
        "adam, all set": trained(
            optimizer=optimizer("adam", 0.02, beta1=0.7, beta2=0.9, epsilon=0.05)
        ),
        "adamw, all set": trained(
            optimizer=optimizer("adamw", 0.02, weightDecay=0.5, beta1=0.0, beta2=0.5)
        ),
        "L1": trained(l1=0.05),
        "L1 and L2 under Adam": trained(optimizer=OPTIMIZERS["adam"], l1=0.02, l2=0.05),
        "clipping some steps": trained(clipNorm=1.2),
        "clipping before the penalties": trained(
            optimizer=OPTIMIZERS["momentum"], clipNorm=0.2, l1=0.01, l2=0.1
        ),
    },
    "steps": {
        **{
            f"pooling by the {take}": on_steps(dense(5, "tanh"), pool=take)
            for take in ("mean", "max", "last", "first")
        },
        "flatten": Case([dense(5, "tanh"), layer("flatten"), dense(2)], (6, 3), rows=10),
        "lookBack": on_steps(dense(2), layer("lookBack", steps=3), dense(5, "tanh")),
        "wide, without biases": on_steps(
            dense(37, "squaredRelu", bias=False), dense(33, "tanh", bias=False)
        ),
        "wide enough to list its hidden numbers": on_steps(
            dense(32), dense(36, "squaredRelu"), dense(33)
        ),
        "rmsNorm": on_steps(dense(5), layer("rmsNorm"), layer("rmsNorm", scale=False)),
        "layerNorm without biases": on_steps(dense(5), layer("layerNorm", bias=False)),
        "embedding and positions": on_text(
            layer("embedding", units=6),
            layer("positions"),
            dense(3, "tanh"),
            layer("timePool"),
            dense(5, "softmax"),
        ),
    },
    "recurrence": {
        **{
            f"{kind} of {units}": on_steps(layer(kind, units=units), pool=pool)
            for kind in ("rnn", "gru", "lstm")
            for units, pool in ((1, "mean"), (11, "last"))
        },
        "one on another": on_steps(layer("lstm", units=4), layer("gru", units=8)),
    },
    "attention": {
        "one head": on_steps(layer("attention", heads=1, rotary=False)),
        "rotary, with heads of three": on_steps(dense(6), layer("attention", heads=2)),
        "many steps": on_steps(
            dense(8), layer("attention", heads=2, queryKeyNorm=True), shape=(19, 2)
        ),
        "many steps, causal": on_steps(
            dense(10), layer("attention", heads=2, causal=True, bias=False), shape=(35, 2)
        ),
        "a transformer": on_steps(dense(8), layer("transformer", heads=2, expansion=2)),
        "nanoGPT": on_text(
            layer("embedding", units=8),
            layer("positions"),
            *[layer("transformer", heads=2, causal=True, rotary=False, bias=False)] * 2,
            layer("layerNorm", bias=False),
            layer("timePool", take="last"),
            dense(5, "softmax", tied=True, bias=False),
            optimizer=optimizer("adamw", 0.003, weightDecay=0.1, beta1=0.9, beta2=0.99),
            clipNorm=1,
        ),
    },
    "muon": {
        "tall and wide matrices": Case(
            [dense(37, "tanh"), dense(35, "tanh"), dense(6, "tanh"), dense(2)],
            rows=60,
            settings={"optimizer": optimizer("muon", 0.005), "batchSize": 60},
        ),
        "a transformer with squared ReLU": on_text(
            layer("embedding", units=8),
            layer(
                "transformer",
                heads=2,
                causal=True,
                queryKeyNorm=True,
                bias=False,
                norm="rmsNorm",
                normWeights=False,
                between="squaredRelu",
            ),
            layer("rmsNorm", scale=False),
            layer("timePool"),
            dense(5, "softmax"),
            optimizer=optimizer("muon", 0.005),
            batchSize=10,
        ),
        "all set": on_text(
            layer("embedding", units=3),
            layer("gru", units=4),
            layer("timePool"),
            dense(5, "softmax"),
            optimizer=optimizer(
                "muon",
                0.01,
                momentum=0.8,
                weightDecay=0.5,
                embeddingFactor=2,
                outputFactor=0.5,
                vectorFactor=0.1,
                epsilon=0.001,
            ),
        ),
    },
    "schedule": {
        "constant with warm-up": scheduled("constant", warmup=1.5),
        "step": scheduled("step", every=2, factor=0.3),
        "step with warm-up": scheduled("step", every=0.75, factor=0.5, warmup=1),
        "linear": scheduled("linear", hold=0.3),
        "linear with warm-up and a floor": scheduled("linear", hold=0.4, warmup=1, floor=0.1),
        "cosine": scheduled("cosine"),
        "cosine with warm-up and a floor": scheduled("cosine", warmup=1, floor=0.1),
    },
}
