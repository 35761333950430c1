/** Python for the operations on sequences, which are [N, T, features] and filled up at the end. */
export const sequenceHelpers = {
  attend: `def attend(x, lengths=None, *, heads, causal=False, rotary_base=None, norm_eps=None):
    """Each step of x holds its queries, its keys and its values, head after head."""
    q, k, v = x.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
    size, positions = q.shape[3], torch.arange(x.shape[1], device=x.device)
    if norm_eps:
        q, k = (F.rms_norm(each, [size], eps=norm_eps) for each in (q, k))
    if rotary_base:  # turns each pair of neighbours by the position times the pair's frequency
        places = torch.arange(size, device=x.device)
        partners = (places ^ 1).clamp(max=size - 1)
        angles = positions[:, None] * (places - partners) * rotary_base ** (places // 2 * -2 / size)
        q, k = (each * angles.cos() + each[..., partners] * angles.sin() for each in (q, k))
    seen = None if lengths is None else positions < lengths.clamp(min=1).view(-1, 1, 1, 1)
    return F.scaled_dot_product_attention(q, k, v, seen, is_causal=causal).transpose(1, 2).flatten(2)`,
  look_back: `def look_back(x, steps):
    """Each step's numbers, after those of the steps just before it."""
    return F.pad(x, (0, 0, steps - 1, 0)).unfold(1, steps, 1).mT.flatten(2)`,
  time_pool: `def time_pool(x, lengths=None, *, take):
    """One list for each row, from the steps that it has."""
    lengths = torch.full([len(x)], x.shape[1]) if lengths is None else lengths.clamp(min=1)
    if take in ("first", "last"):
        return x[torch.arange(len(x)), lengths - 1 if take == "last" else 0]
    absent = (torch.arange(x.shape[1], device=x.device) >= lengths[:, None])[:, :, None]
    if take == "max":
        return x.masked_fill(absent, -torch.inf).amax(dim=1)
    return x.masked_fill(absent, 0).sum(dim=1) / lengths[:, None]`,
  flatten_steps: `def flatten_steps(x, lengths, steps):
    """The steps one after another, and zeros for those that a row lacks."""
    absent = torch.arange(x.shape[1], device=x.device) >= lengths.clamp(min=1)[:, None]
    return F.pad(x.masked_fill(absent[:, :, None], 0), (0, 0, 0, steps - x.shape[1])).flatten(1)`,
  StepBatchNorm: `class StepBatchNorm(nn.BatchNorm1d):
    """Over rows and steps. In training, give it rows of one length."""

    def forward(self, x):
        return super().forward(x.mT).mT`,
};
