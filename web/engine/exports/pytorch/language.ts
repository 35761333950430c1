// The Python that reads prompts and writes text, for a language model.

const encode = `def encode(prompt, encoder):
    """The indices of a prompt's last characters, as [1, T]. Unknown ones are left out."""
    index_of = {character: index for index, character in enumerate(encoder["alphabet"])}
    if encoder["list"]:
        prompt = "\\n" + prompt.replace("\\r", "\\n").rpartition("\\n")[2]
    other = index_of.get("\\ufffd")  # in a very large alphabet, it stands for the rarest
    indices = [index_of.get(each, other) for each in prompt if each != "\\r"]
    known = [index for index in indices if index is not None] or [index_of[encoder["start"]]]
    return torch.tensor([known[-encoder["context"] :]])`;

const predict = `@torch.no_grad()
def predict(network, metadata, prompts):
    """For each prompt, the probability of each character coming next."""
    encoder = metadata["encoder"]
    rows = (network(encode(prompt, encoder))[0, -1] for prompt in prompts)
    return [{"probabilities": dict(zip(encoder["alphabet"], row.tolist()))} for row in rows]`;

const generate = `@torch.no_grad()
def generate(network, metadata, prompt="", length=500, temperature=1):
    """The text that follows a prompt. A temperature of 0 always takes the likeliest character."""
    text = prompt
    for _ in range(length):
        scores = network(encode(text, metadata["encoder"]))[0, -1].log()
        drawn = (scores / temperature).softmax(0).multinomial(1) if temperature else scores.argmax()
        text += metadata["encoder"]["alphabet"][drawn.item()]
    return text[len(prompt) :]`;

const main = `if __name__ == "__main__":
    network, metadata = load(sys.argv[1] if len(sys.argv) > 1 else "model.safetensors")
    print(network)
    print(generate(network, metadata))`;

export const languageFunctions = [encode, predict, generate, main];
