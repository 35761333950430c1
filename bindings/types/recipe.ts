// Generated from the core's recipe schema by `npm run generate`.

/** One of a recipe's layers. */
export type Layer =
  | {
      type: "dense";
      /** The number of neurons. */
      units: number;
      /** With false, it has no biases. */
      bias?: boolean;
      /** With true, it shares the weights of the embedding layer. */
      tied?: boolean;
      /**
       * How a neuron combines its inputs: one name, or one for each neuron. Default:
       * "weightedSum".
       */
      combine?: "weightedSum" | "squaredDistance" | string[];
      /** For each neuron, the inputs that it sees, counted from 0. All if absent. */
      connections?: number[][];
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
      /**
       * How the weights start. Biases start at 0, or like the weights if a range or a
       * deviation is given. Default: "xavierUniform".
       */
      init?:
        | "xavierUniform"
        | "xavierNormal"
        | "heUniform"
        | "heNormal"
        | "zeros"
        | {
            /** The low end of a uniform range. Default: -1. */
            min?: number;
            /** The high end of a uniform range. Default: 1. */
            max?: number;
          }
        | {
            /** The standard deviation of a normal distribution around 0. */
            deviation: number;
          };
      /** The weights to start from, as nested lists with one entry for each unit. */
      weights?: unknown[];
      /** The biases to start from, one for each unit. */
      biases?: number[];
    }
  | {
      type: "dropout";
      /** The share that is dropped. Default: 0.1. */
      rate?: number;
    }
  | {
      type: "batchNorm";
      /** The weight of each new batch in the running averages. Default: 0.1. */
      momentum?: number;
      /** Added to the variance, so that it is never 0. Default: 0.00001. */
      epsilon?: number;
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
    }
  | {
      type: "layerNorm";
      /** With false, it has no biases. */
      bias?: boolean;
      /** Added to the variance, so that it is never 0. Default: 0.00001. */
      epsilon?: number;
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
    }
  | {
      type: "rmsNorm";
      /** Whether it then multiplies each unit by a learned weight. Default: true. */
      scale?: boolean;
      /** Added to the mean square, so that it is never 0. Default: 0.00001. */
      epsilon?: number;
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
    }
  | {
      type: "residual";
      /** Its layers in order. They must give the shape that they take. */
      layers: Layer[];
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
    }
  | {
      type: "conv2d";
      /** The number of filters, and so of output channels. Default: 8. */
      filters?: number;
      /** The side of each filter, in pixels. Default: 3. */
      kernel?: number;
      /** How many pixels a filter moves at a time. Default: 1. */
      stride?: number;
      /**
       * Pixels of zeros added on each side. With "same", only the stride shrinks the image.
       * Default: 0.
       */
      padding?: number | "same";
      /**
       * Splits the channels and the filters into this many separate convolutions. One for
       * each channel is depthwise. Default: 1.
       */
      groups?: number;
      /**
       * Turns a unit's sum into its output: one name, or one for each unit. Default:
       * "linear".
       */
      activation?:
        | "relu"
        | "tanh"
        | "sigmoid"
        | "linear"
        | "leakyRelu"
        | "gelu"
        | "squaredRelu"
        | "exponential"
        | "gaussian"
        | "step"
        | "softmax"
        | string[];
      /**
       * How the weights start. Biases start at 0, or like the weights if a range or a
       * deviation is given. Default: "xavierUniform".
       */
      init?:
        | "xavierUniform"
        | "xavierNormal"
        | "heUniform"
        | "heNormal"
        | "zeros"
        | {
            /** The low end of a uniform range. Default: -1. */
            min?: number;
            /** The high end of a uniform range. Default: 1. */
            max?: number;
          }
        | {
            /** The standard deviation of a normal distribution around 0. */
            deviation: number;
          };
      /** The weights to start from, as nested lists with one entry for each unit. */
      weights?: unknown[];
      /** The biases to start from, one for each unit. */
      biases?: number[];
    }
  | {
      type: "maxPool2d";
      /** The side of each window, in pixels. Default: 2. */
      size?: number;
      /** How many pixels the window moves at a time. Its size if absent. */
      stride?: number;
    }
  | {
      type: "averagePool2d";
      /** The side of each window, in pixels. Default: 2. */
      size?: number;
      /** How many pixels the window moves at a time. Its size if absent. */
      stride?: number;
    }
  | {
      type: "globalAveragePool2d";
    }
  | {
      type: "flatten";
    }
  | {
      type: "embedding";
      /** The length of each list. Default: 32. */
      units?: number;
      /** Of the normal distribution that the lists start from. Default: 1. */
      deviation?: number;
    }
  | {
      type: "positions";
      /** Of the normal distribution that the lists start from. Default: 0.02. */
      deviation?: number;
    }
  | {
      type: "lookBack";
      /** How many, with its own. Those before the start are zeros. Default: 3. */
      steps?: number;
    }
  | {
      type: "attention";
      /** How many ways it looks at once. They share out the units evenly. Default: 4. */
      heads?: number;
      /**
       * Whether a step sees only itself and earlier steps. If absent, it does so in a
       * language model.
       */
      causal?: boolean;
      /**
       * Turns queries and keys by their positions, so that it knows how far apart steps are.
       * Default: true.
       */
      rotary?: boolean;
      /** Divides each head's queries and keys by their root mean square. Default: false. */
      queryKeyNorm?: boolean;
      /** Whether it has biases. Default: true. */
      bias?: boolean;
      /**
       * Of a normal distribution for the weights to start from. If absent, they lie within ±1
       * / √inputs.
       */
      deviation?: number;
      /**
       * Takes the place of deviation for the weights that give an output. With 0 it first
       * gives nothing.
       */
      outputDeviation?: number;
    }
  | {
      type: "transformer";
      /** How many times wider its first dense layer is. Default: 4. */
      expansion?: number;
      /**
       * That layer's activation. The zeros of the two ReLUs are skipped, which is faster.
       * Default: "gelu".
       */
      between?: "gelu" | "relu" | "squaredRelu";
      /** The share that is dropped of what it adds, during training. Default: 0. */
      dropout?: number;
      /** The kind of its two norms. Default: "layerNorm". */
      norm?: "layerNorm" | "rmsNorm";
      /** Whether they have learned weights. Default: true. */
      normWeights?: boolean;
      /** How many ways it looks at once. They share out the units evenly. Default: 4. */
      heads?: number;
      /**
       * Whether a step sees only itself and earlier steps. If absent, it does so in a
       * language model.
       */
      causal?: boolean;
      /**
       * Turns queries and keys by their positions, so that it knows how far apart steps are.
       * Default: true.
       */
      rotary?: boolean;
      /** Divides each head's queries and keys by their root mean square. Default: false. */
      queryKeyNorm?: boolean;
      /** Whether it has biases. Default: true. */
      bias?: boolean;
      /**
       * Of a normal distribution for the weights to start from. If absent, they lie within ±1
       * / √inputs.
       */
      deviation?: number;
      /**
       * Takes the place of deviation for the weights that give an output. With 0 it first
       * gives nothing.
       */
      outputDeviation?: number;
    }
  | {
      type: "rnn";
      /** The size of its hidden state, which it gives at each step. */
      units: number;
    }
  | {
      type: "gru";
      /** The size of its hidden state, which it gives at each step. */
      units: number;
    }
  | {
      type: "lstm";
      /** The size of its hidden state, which it gives at each step. */
      units: number;
    }
  | {
      type: "timePool";
      /** Each unit's mean or largest number, or one of the steps. Default: "mean". */
      take?: "mean" | "max" | "last" | "first";
    };

/** Describes a run completely. Everything but a table's `target` has a default. */
export interface Recipe {
  /** The version of the recipe format. Default: 1. */
  version?: number;
  /** The column to predict, or several. */
  target?: string | string[];
  /**
   * Whether the target is a class, a number, several labels that are each a yes or a no,
   * a text's next character, or the row itself.
   */
  task?: "classification" | "regression" | "multiLabel" | "language" | "reconstruction";
  /** The most characters that a language model sees at once. */
  context?: number;
  /** Learn each line of a text as an item by itself. */
  list?: boolean;
  /** Of two classes, the one to find. */
  positive?: string | number | boolean;
  /** Standardize a regression target for training. */
  scaleTarget?: boolean;
  /** Train on a wild target as the nearest ordinary one, or clip to a range. */
  clipTarget?: boolean | number[];
  /** Keep labels apart that differ only in letter case. Default: false. */
  matchCase?: boolean;
  /** How each column is encoded, by its name. */
  columns?: Record<
    string,
    | "ignore"
    | "standardize"
    | "raw"
    | "oneHot"
    | "binary"
    | "embedding"
    | "text"
    | "characters"
    | {
        type?: "number" | "category" | "date" | "text";
        encode?:
          | "ignore"
          | "standardize"
          | "raw"
          | "oneHot"
          | "binary"
          | "embedding"
          | "text"
          | "characters";
        /** Read a wild value as the nearest ordinary one, or clip to a range. */
        clip?: boolean | number[];
        /** What stands in for a missing number. */
        impute?: "median" | "mean" | number;
        /** A date's place in these becomes inputs too. */
        cycles?: ("year" | "week" | "day")[];
        /** Keep categories apart that differ only in letter case. */
        matchCase?: boolean;
        /** The category that gets no input. */
        base?: string | number | boolean;
        /** Categories in fewer rows share one input, and such words or characters are left out. */
        minCount?: number;
        /** The most categories with an input of their own. */
        maxCategories?: number;
        /** The most words, pairs and runs that are known of a text. */
        maxTerms?: number;
        /** The most characters that are read of a text, one by one. */
        maxLength?: number;
        /** How many numbers are learnt for each word or category. */
        width?: number;
        /** The share of words or categories that a training step leaves out. */
        dropout?: number;
        /** Read runs of three to five characters too. */
        runs?: boolean;
        /** Add an input that is 1 where the value is missing. */
        flagMissing?: boolean;
      }
  >;
  /** Read text and embed many categories where they help. On unless layers is stated. */
  embedColumns?: boolean;
  /** Extra inputs worked out from number columns. */
  derived?: (
    | "squares"
    | "product"
    | "sines"
    | {
        type: "square" | "product" | "sine";
        of: string[];
        frequency?: number;
      }
  )[];
  /** The side in pixels that pictures are scaled to, or [height, width]. */
  pictureSize?: number | number[];
  /** Use only this many rows: a sample with each class in its share. */
  size?: number;
  /** Which rows are held out. */
  split?: {
    /** The share of rows for stopping and other choices. */
    validation?: number;
    /** The share of rows for the final scores. */
    test?: number;
    /** Rows that share this column's value stay together. With true, copies do. */
    group?:
      | string
      | boolean
      | {
          columns: string[];
          prefix?: number;
          within?: number;
        };
    /** The latest rows by this column are held out. */
    time?: string | false;
    /** Decides which rows are held out, in place of the recipe's seed. */
    seed?: number;
  };
  /**
   * Learned inputs, which the first layer reads after the encoded ones. Stated layers
   * have none unless this is stated too.
   */
  embeddings?: {
    /**
     * How each number becomes four more inputs. With mixed, every fourth member of an
     * ensemble is periodic. Default: "piecewiseLinear".
     */
    numbers?: "piecewiseLinear" | "periodic" | "mixed" | "none";
  };
  /** Changes each training picture a little, against overfitting. */
  augmentation?:
    | boolean
    | {
        /** The most that it moves, as a share of its side. Default: 0. */
        shift?: number;
        /** The most that it zooms in or out, as a share of its side. Default: 0. */
        crop?: number;
        /** The most that it turns, in degrees. Default: 0. */
        turn?: number;
        /** Mirrors half of the pictures from left to right. Default: false. */
        flip?: boolean;
      };
  /** The deviation of noise that is added to each input in training. */
  inputNoise?: number;
  /** For reconstruction: how many numbers each row is squeezed into. */
  codeSize?: number;
  /** The layers in order, the output layer included. */
  layers?: Layer[];
  /** What training makes smaller. It follows the output layer if absent. */
  loss?:
    | "squaredError"
    | "absoluteError"
    | "huber"
    | "poisson"
    | "binaryCrossEntropy"
    | "crossEntropy"
    | {
        /** Default: "huber". */
        type: "huber";
        /** The error at which the loss turns from square to straight. Default: 1. */
        delta?: number;
      };
  /** How the weights are changed. */
  optimizer?:
    | {
        type: "adam";
        /** The size of each step. Default: 0.001. */
        learningRate?: number;
        /** How slowly the mean of the gradients moves. Default: 0.9. */
        beta1?: number;
        /** How slowly the mean of the squared gradients moves. Default: 0.999. */
        beta2?: number;
        /** Keeps the step finite where gradients are 0. Default: 1e-8. */
        epsilon?: number;
      }
    | {
        type: "adamw";
        /** The size of each step. Default: 0.001. */
        learningRate?: number;
        /** Each step takes this share of each weight, times the rate. Default: 0.01. */
        weightDecay?: number;
        /** How slowly the mean of the gradients moves. Default: 0.9. */
        beta1?: number;
        /** How slowly the mean of the squared gradients moves. Default: 0.999. */
        beta2?: number;
        /** Keeps the step finite where gradients are 0. Default: 1e-8. */
        epsilon?: number;
      }
    | {
        type: "sgd";
        /** The size of each step. Default: 0.01. */
        learningRate?: number;
      }
    | {
        type: "momentum";
        /** The size of each step. Default: 0.01. */
        learningRate?: number;
        /** The share of the last step's speed that is kept. Default: 0.9. */
        momentum?: number;
      }
    | {
        type: "nesterov";
        /** The size of each step. Default: 0.01. */
        learningRate?: number;
        /** The share of the last step's speed that is kept. Default: 0.9. */
        momentum?: number;
      }
    | {
        type: "rmsprop";
        /** The size of each step. Default: 0.001. */
        learningRate?: number;
        /** How slowly the mean of the squared gradients moves. Default: 0.99. */
        smoothing?: number;
        /** Keeps the step finite where gradients are 0. Default: 1e-8. */
        epsilon?: number;
      }
    | {
        type: "muon";
        /** The size of each step. Default: 0.02. */
        learningRate?: number;
        /** The share of the last step's speed that is kept. Default: 0.95. */
        momentum?: number;
        /** Each step takes this share of each weight, times the rate. Default: 0. */
        weightDecay?: number;
        /** Multiplies the rate for embeddings. Default: 1.2. */
        embeddingFactor?: number;
        /** Multiplies the rate for the output layer. Default: 0.24. */
        outputFactor?: number;
        /** Multiplies the rate for biases and the weights of norms. Default: 0.24. */
        vectorFactor?: number;
        /** How slowly the mean of the gradients moves. Default: 0.9. */
        beta1?: number;
        /** How slowly the mean of the squared gradients moves. Default: 0.95. */
        beta2?: number;
        /** Keeps the step finite where gradients are 0. Default: 1e-8. */
        epsilon?: number;
      }
    | {
        type: "mutation";
        /** The size of each step. Default: 1. */
        learningRate?: number;
      };
  /** How the learning rate changes over time. */
  schedule?:
    | {
        type: "constant";
        /** Epochs over which the rate first rises from 0. Default: 0. */
        warmup?: number;
      }
    | {
        type: "step";
        /** Epochs between drops. Default: 10. */
        every?: number;
        /** Each drop multiplies by this. Default: 0.5. */
        factor?: number;
        /** Epochs over which the rate first rises from 0. Default: 0. */
        warmup?: number;
      }
    | {
        type: "cosine";
        /** The last rate, as a share of the first. Default: 0. */
        floor?: number;
        /** Epochs over which the rate first rises from 0. Default: 0. */
        warmup?: number;
      }
    | {
        type: "linear";
        /** The share of the epochs before the rate falls. Default: 0.3. */
        hold?: number;
        /** The last rate, as a share of the first. Default: 0. */
        floor?: number;
        /** Epochs over which the rate first rises from 0. Default: 0. */
        warmup?: number;
      };
  /** Rows in each step. "all" takes every row. Default: 32. */
  batchSize?: number | "all";
  /** Adds l1 × sign(weight) to each weight's gradient, which drives some to 0. Default: 0. */
  l1?: number;
  /** Adds l2 × weight to each weight's gradient, which keeps them small. Default: 0. */
  l2?: number;
  /** Scales the gradients down when their norm is above this. 0 never does. Default: 0. */
  clipNorm?: number;
  /**
   * Validates and keeps a moving average of the weights, which retains this share of
   * itself at each step.
   */
  averaging?: number;
  /** Takes the rows in a new order in each epoch. Default: true. */
  shuffle?: boolean;
  /**
   * A pretrained network under the layers, for pictures: small, large, none, or the
   * address or path of its weights.
   */
  base?:
    | string
    | {
        /** Small, large, or the network's real name. */
        name?: string;
        /** The checksum of its weights. */
        sha256?: string;
        /** The address or path of its weights. */
        file?: string;
        /** How many of its last blocks learn too. Default: 0. */
        unfreeze?: number;
      };
  /** How much time to spend on a table. It steers only what the recipe leaves to Netling. */
  effort?: "quick" | "standard" | "best";
  /**
   * Networks that train side by side, each stopped on rows of its own. Their answers are
   * averaged.
   */
  members?: number;
  /**
   * Passes over the training rows. A stated number runs in full unless early stopping is
   * on.
   */
  epochs?: number;
  /** An epoch takes only this many of a text's windows or items, and others each time. */
  windows?: number;
  /**
   * Stops when the validation loss no longer falls, and keeps the best weights. Off when
   * epochs is stated, unless asked for.
   */
  earlyStopping?:
    | boolean
    | {
        /** Epochs to wait for a better validation loss. Default: 20. */
        patience?: number;
        /** A smaller fall than this does not renew the patience. Default: 0. */
        minDelta?: number;
      };
  /**
   * How much each class counts in the loss: all alike, in inverse proportion to its rows
   * (balanced), or by label. Default: "none".
   */
  classWeights?: "none" | "balanced" | Record<string, number>;
  /**
   * The probability from which the positive class, or each of several labels, is
   * answered. Auto is 0.5, or the best F1 on the validation rows when a class is under
   * 10%. Default: "auto".
   */
  threshold?: "auto" | number | Record<string, number>;
  /**
   * Above 1 it makes the probabilities less sure, and below 1 surer. Auto takes what
   * suits the validation rows. Default: 1.
   */
  temperature?: "auto" | number;
  /**
   * Decides the initial weights, shuffling, dropout and mutation, and the split unless
   * that has a seed of its own. Default: 1.
   */
  seed?: number;
  /** What settings were before they changed during the run, earliest first. */
  earlierSettings?: {
    /** The epoch at which these values ended. */
    until: number;
    /** The size of each step. */
    learningRate?: number;
    /** Rows in each step. "all" takes every row. */
    batchSize?: number | "all";
    /** Adds l1 × sign(weight) to each weight's gradient, which drives some to 0. */
    l1?: number;
    /** Adds l2 × weight to each weight's gradient, which keeps them small. */
    l2?: number;
    /**
     * Passes over the training rows. A stated number runs in full unless early stopping is
     * on.
     */
    epochs?: number;
  }[];
}
